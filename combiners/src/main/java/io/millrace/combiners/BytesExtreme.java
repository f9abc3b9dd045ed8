package io.millrace.combiners;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The least or greatest of strings or binary values, in the order of their unsigned bytes. */
final class BytesExtreme extends ExtremeAccumulator {
    private static final int ARRAY_HEADER_BYTES = 24;

    private final Extreme extreme;
    private byte[] @Nullable [] best = new byte[0][];
    private long valueBytes;

    BytesExtreme(Extreme extreme) {
        this.extreme = extreme;
    }

    @Override
    void grow(int newCapacity) {
        best = Arrays.copyOf(best, newCapacity);
    }

    @Override
    void merge(RowGroups rows, Batch states) {
        int[] groups = rows.groupOfRow();
        Column values = states.column(0);
        int[] codes = values instanceof DictionaryColumn coded ? coded.codes() : null;
        BytesColumn strings = values instanceof DictionaryColumn coded ? coded.dictionary() : (BytesColumn) values;
        byte[] bytes = strings.bytes();
        int[] offsets = strings.offsets();
        for (int row = 0; row < groups.length; row++) {
            int entry = codes == null ? row : codes[row];
            byte[] current = best[groups[row]];
            if (current == null || beats(bytes, offsets[entry], offsets[entry + 1], current)) {
                best[groups[row]] = Arrays.copyOfRange(bytes, offsets[entry], offsets[entry + 1]);
                valueBytes += strings.length(entry) + (current == null ? ARRAY_HEADER_BYTES : -current.length);
            }
        }
    }

    @Override
    IntPredicate isBest(int[] groups, Column values) {
        BytesColumn strings = BytesColumn.flatten(values);
        int[] offsets = strings.offsets();
        return row -> {
            byte[] current = requireNonNull(best[groups[row]]);
            return Arrays.equals(strings.bytes(), offsets[row], offsets[row + 1], current, 0, current.length);
        };
    }

    private boolean beats(byte[] bytes, int from, int to, byte[] current) {
        int order = Arrays.compareUnsigned(bytes, from, to, current, 0, current.length);
        return extreme == Extreme.MIN ? order < 0 : order > 0;
    }

    @Override
    List<Column> read(int from, int to) {
        int[] offsets = new int[to - from + 1];
        boolean[] nulls = new boolean[to - from];
        boolean anyNull = false;
        for (int row = 0; row < nulls.length; row++) {
            byte[] value = best[from + row];
            nulls[row] = value == null;
            anyNull |= nulls[row];
            offsets[row + 1] = Columns.checkLength((long) offsets[row] + (value == null ? 0 : value.length));
        }
        byte[] bytes = new byte[offsets[nulls.length]];
        for (int row = 0; row < nulls.length; row++) {
            byte[] value = best[from + row];
            if (value != null) {
                System.arraycopy(value, 0, bytes, offsets[row], value.length);
            }
        }
        return List.of(new BytesColumn(nulls.length, bytes, offsets, anyNull ? nulls : null));
    }

    @Override
    long stateBytes() {
        return 8L * best.length + valueBytes;
    }
}
