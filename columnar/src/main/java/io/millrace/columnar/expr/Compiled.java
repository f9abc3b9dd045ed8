package io.millrace.columnar.expr;

import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers what was made of a text argument, such as a pattern, for as long as it stays the same. */
final class Compiled<T> {
    private byte[] source = {};
    private @Nullable T value;

    /** The compiler reports a bad text by an {@link IllegalArgumentException} whose message advises the user. */
    T get(Operands in, Text text, int row, Function<String, T> compiler) {
        if (value == null || text.length(row) != source.length || !text.occursAt(row, source, 0)) {
            try {
                value = compiler.apply(text.string(row));
            } catch (IllegalArgumentException bad) {
                throw in.invalid(
                        row,
                        String.valueOf(bad.getMessage()).lines().findFirst().orElse(""));
            }
            source = Arrays.copyOfRange(text.bytes, text.start(row), text.end(row));
        }
        return value;
    }
}
