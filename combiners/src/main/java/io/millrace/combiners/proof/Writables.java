package io.millrace.combiners.proof;

import io.millrace.combiners.fold.ValueKind;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Type;

/** Hadoop's standard Writables, by their names with slashes. */
final class Writables {
    private static final String PACKAGE = "org/apache/hadoop/io/";
    private static final Set<String> NOT_NUMBERS =
            Set.of(PACKAGE + "Text", PACKAGE + "BytesWritable", PACKAGE + "NullWritable");

    private Writables() {}

    static Optional<ValueKind> number(String name) {
        return Arrays.stream(ValueKind.values())
                .filter(kind -> kind != ValueKind.UNREAD
                        && Type.getInternalName(kind.type()).equals(name))
                .findFirst();
    }

    /** These compare equal only if their bytes are, and reading one and writing it again changes nothing. */
    static boolean isStandard(String name) {
        return NOT_NUMBERS.contains(name) || number(name).isPresent();
    }
}
