package io.millrace.columnar.sort;

import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** One column of an order. NaN is greater than any number, -0.0 equals 0.0, and strings order by their bytes. */
public record SortKey(int column, DataType type, boolean descending, boolean nullsFirst) implements Serializable {
    public SortKey {
        if (type.isNested()) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED, "A value of type " + type + " has no order. Use a flat column.");
        }
    }

    public static SortKey ascending(int column, DataType type) {
        return new SortKey(column, type, false, true);
    }

    /** The same keys over a batch that holds only their columns, in their order. */
    public static List<SortKey> overOwnColumns(List<SortKey> keys) {
        return IntStream.range(0, keys.size())
                .mapToObj(index -> new SortKey(
                        index, keys.get(index).type, keys.get(index).descending, keys.get(index).nullsFirst))
                .toList();
    }
}
