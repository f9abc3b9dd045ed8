package io.millrace.columnar.batch;

import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Operations that make whole columns. */
public final class Columns {
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 64;

    private Columns() {}

    public static Column allNull(DataType type, int size) {
        boolean[] nulls = new boolean[size];
        Arrays.fill(nulls, true);
        if (type.isNested()) {
            List<Column> children = type.children().stream()
                    .map(child -> allNull(child.type(), 0))
                    .toList();
            return new NestedColumn(size, new int[size + 1], children, nulls);
        }
        return type.isBytes()
                ? new BytesColumn(size, new byte[0], new int[size + 1], nulls)
                : new LongColumn(size, new long[size], nulls);
    }

    /** The numbers from {@code from} up to, but not including, {@code to}. */
    public static int[] range(int from, int to) {
        int[] rows = new int[to - from];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = from + i;
        }
        return rows;
    }

    /** The numbers of the rows that are not null. */
    public static int[] presentRows(Column column) {
        boolean[] nulls = column.nulls();
        if (nulls == null) {
            return range(0, column.size());
        }
        int[] present = new int[column.size()];
        int count = 0;
        for (int row = 0; row < present.length; row++) {
            present[count] = row;
            count += nulls[row] ? 0 : 1;
        }
        return count == present.length ? present : Arrays.copyOf(present, count);
    }

    /** True at each row that is null in any of these columns, or absent if none has null flags. */
    public static boolean @Nullable [] anyNull(List<Column> columns) {
        boolean[] any = null;
        for (Column column : columns) {
            any = eitherNull(any, column.nulls(), column.size());
        }
        return any;
    }

    /** The union of two sets of null flags, which may be one of them. */
    public static boolean @Nullable [] eitherNull(boolean @Nullable [] a, boolean @Nullable [] b, int size) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        boolean[] either = new boolean[size];
        for (int row = 0; row < size; row++) {
            either[row] = a[row] || b[row];
        }
        return either;
    }

    /** The rows of one or more columns of one type, end to end. Dictionary codes survive if all parts have them. */
    public static Column concat(List<? extends Column> parts) {
        Column first = parts.get(0);
        if (parts.size() == 1) {
            return first;
        }
        int size = checkLength(parts.stream().mapToLong(Column::size).sum());
        boolean[] nulls = concatNulls(parts, size);
        if (first instanceof NestedColumn nested) {
            List<Column> children = IntStream.range(0, nested.children().size())
                    .mapToObj(child -> concat(parts.stream()
                            .map(part -> ((NestedColumn) part).children().get(child))
                            .toList()))
                    .toList();
            return new NestedColumn(
                    size, concatOffsets(parts, size, part -> ((NestedColumn) part).offsets()), children, nulls);
        }
        if (first instanceof DictionaryColumn || first instanceof BytesColumn) {
            return staysCoded(parts)
                    ? concatCoded(parts, size, nulls)
                    : concatBytes(parts.stream().map(BytesColumn::flatten).toList(), size, nulls);
        }
        if (parts.stream().allMatch(LongColumn.class::isInstance)) {
            return new LongColumn(size, fill(new long[size], parts, part -> ((LongColumn) part).values()), nulls);
        }
        List<WideColumn> wide = parts.stream().map(WideColumn::widen).toList();
        return new WideColumn(
                size, fill(new long[size], wide, WideColumn::high), fill(new long[size], wide, WideColumn::low), nulls);
    }

    /** Refuses a column that no Java array can hold. */
    public static int checkLength(long length) {
        if (length > MAX_ARRAY_LENGTH) {
            throw new MillraceException(
                    ErrorCode.OUT_OF_MEMORY,
                    "One column of a batch would exceed 2 GiB. Leave the column with huge values out with --select.");
        }
        return (int) length;
    }

    /** Among plain parts, coded ones are written out unless that would multiply the memory taken. */
    private static boolean staysCoded(List<? extends Column> parts) {
        if (parts.stream().allMatch(DictionaryColumn.class::isInstance)) {
            return true;
        }
        long plainBytes = 0;
        long expandedBytes = 0;
        for (Column part : parts) {
            if (part instanceof DictionaryColumn coded) {
                expandedBytes += coded.expandedBytes(0, coded.size());
            } else {
                plainBytes += part.valueBytes(0, part.size());
            }
        }
        return expandedBytes > Math.max(plainBytes, 4L * Batch.TARGET_BYTES);
    }

    /** Chains the parts' dictionaries. A plain part serves as its own. */
    private static DictionaryColumn concatCoded(List<? extends Column> parts, int size, boolean @Nullable [] nulls) {
        IdentityHashMap<BytesColumn, Integer> firstCodes = new IdentityHashMap<>();
        List<BytesColumn> dictionaries = new ArrayList<>();
        int[] codes = new int[size];
        int entries = 0;
        int at = 0;
        for (Column part : parts) {
            BytesColumn dictionary = part instanceof DictionaryColumn coded ? coded.dictionary() : (BytesColumn) part;
            int[] partCodes = part instanceof DictionaryColumn coded ? coded.codes() : range(0, part.size());
            Integer known = firstCodes.putIfAbsent(dictionary, entries);
            int firstCode = known == null ? entries : known;
            if (known == null) {
                dictionaries.add(dictionary);
                entries += dictionary.size();
            }
            for (int row = 0; row < part.size(); row++) {
                codes[at + row] = partCodes[row] + firstCode;
            }
            at += part.size();
        }
        BytesColumn chained = dictionaries.size() == 1 ? dictionaries.get(0) : concatBytes(dictionaries, entries, null);
        return new DictionaryColumn(size, codes, chained, nulls);
    }

    private static <A, C extends Column> A fill(A target, List<C> parts, Function<C, A> arrayOf) {
        int at = 0;
        for (C part : parts) {
            System.arraycopy(arrayOf.apply(part), 0, target, at, part.size());
            at += part.size();
        }
        return target;
    }

    private static boolean @Nullable [] concatNulls(List<? extends Column> parts, int size) {
        if (parts.stream().allMatch(part -> part.nulls() == null)) {
            return null;
        }
        return fill(new boolean[size], parts, part -> {
            boolean[] nulls = part.nulls();
            return nulls == null ? new boolean[part.size()] : nulls;
        });
    }

    private static <C extends Column> int[] concatOffsets(List<C> parts, int size, Function<C, int[]> offsetsOf) {
        int[] joined = new int[size + 1];
        int at = 0;
        for (C part : parts) {
            int[] offsets = offsetsOf.apply(part);
            int shift = joined[at] - offsets[0];
            checkLength((long) offsets[part.size()] + shift);
            for (int row = 1; row <= part.size(); row++) {
                joined[at + row] = offsets[row] + shift;
            }
            at += part.size();
        }
        return joined;
    }

    private static BytesColumn concatBytes(List<BytesColumn> parts, int size, boolean @Nullable [] nulls) {
        int[] offsets = concatOffsets(parts, size, BytesColumn::offsets);
        byte[] bytes = new byte[offsets[size]];
        int at = 0;
        for (BytesColumn part : parts) {
            int start = offsets[at];
            at += part.size();
            System.arraycopy(part.bytes(), part.offsets()[0], bytes, start, offsets[at] - start);
        }
        return new BytesColumn(size, bytes, offsets, nulls);
    }
}
