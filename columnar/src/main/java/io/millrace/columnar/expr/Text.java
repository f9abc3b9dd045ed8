package io.millrace.columnar.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads either form of a string or binary column in place. */
final class Text {
    final byte[] bytes;
    private final int[] offsets;
    private final int @Nullable [] codes;

    Text(Column column) {
        BytesColumn entries = column instanceof DictionaryColumn coded ? coded.dictionary() : (BytesColumn) column;
        bytes = entries.bytes();
        offsets = entries.offsets();
        codes = column instanceof DictionaryColumn coded ? coded.codes() : null;
    }

    int start(int row) {
        return offsets[codes == null ? row : codes[row]];
    }

    int end(int row) {
        return offsets[(codes == null ? row : codes[row]) + 1];
    }

    int length(int row) {
        return end(row) - start(row);
    }

    String string(int row) {
        return new String(bytes, start(row), length(row), UTF_8);
    }

    int characters(int row) {
        return Utf8.count(bytes, start(row), end(row));
    }

    int compare(int row, Text other, int otherRow) {
        return Arrays.compareUnsigned(
                bytes, start(row), end(row), other.bytes, other.start(otherRow), other.end(otherRow));
    }

    /** Whether this row's value stands in {@code target} at {@code at}, where there must be room for it. */
    boolean occursAt(int row, byte[] target, int at) {
        return Arrays.equals(bytes, start(row), end(row), target, at, at + length(row));
    }

    /** Where this row's value first stands in a range of {@code target}, or -1. */
    int findIn(int row, byte[] target, int from, int to) {
        return Utf8.indexOf(target, from, to, bytes, start(row), end(row));
    }
}
