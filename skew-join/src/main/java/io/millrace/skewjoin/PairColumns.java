package io.millrace.skewjoin;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.NestedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds some of a join's columns from the row numbers of its two sides. */
final class PairColumns {
    /** Rows up to this size cannot make a batch too large, however often they repeat. */
    private static final int NARROW_VALUE_BYTES = Batch.TARGET_BYTES / Batch.TARGET_ROWS;

    private final JoinSpec spec;
    private final List<Integer> columns;

    /** Some rows of one side. Without row numbers, every row of the batch once, in order. */
    record Rows(Batch batch, int @Nullable [] numbers) {
        Column column(int index, int from, int to) {
            Column column = batch.column(index);
            return numbers == null ? column : column.gather(numbers, from, to);
        }

        long valueBytes(int index, int position) {
            int row = requireNonNull(numbers)[position];
            return batch.column(index).valueBytes(row, row + 1);
        }
    }

    PairColumns(JoinSpec spec, List<Integer> columns) {
        this.spec = spec;
        this.columns = columns;
    }

    static boolean hasWideRows(Batch batch) {
        for (Column column : batch.columns()) {
            if (column instanceof BytesColumn || column instanceof NestedColumn) {
                for (int row = 0; row < batch.size(); row++) {
                    if (column.valueBytes(row, row + 1) > NARROW_VALUE_BYTES) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /**
     * Pushes the first {@code count} rows, in order. A side that is absent is padded with nulls. If large values may
     * repeat, which {@code wide} says, it takes as many batches as keep each one small.
     */
    void push(@Nullable Rows left, @Nullable Rows right, int count, boolean wide, BatchSink sink) throws IOException {
        int from = 0;
        long bytes = 0;
        for (int position = 0; wide && position < count; position++) {
            bytes += valueBytes(left, right, position);
            if (bytes >= Batch.TARGET_BYTES) {
                sink.accept(build(left, right, from, position + 1));
                from = position + 1;
                bytes = 0;
            }
        }
        if (from < count) {
            sink.accept(build(left, right, from, count));
        }
    }

    private long valueBytes(@Nullable Rows left, @Nullable Rows right, int position) {
        int leftWidth = spec.left().types().size();
        long bytes = 0;
        for (int index : columns) {
            Rows rows = index < leftWidth ? left : right;
            bytes += rows == null ? 0 : rows.valueBytes(index < leftWidth ? index : index - leftWidth, position);
        }
        return bytes;
    }

    private Batch build(@Nullable Rows left, @Nullable Rows right, int from, int to) {
        int leftWidth = spec.left().types().size();
        List<Column> built = new ArrayList<>(columns.size());
        for (int index : columns) {
            Rows rows = index < leftWidth ? left : right;
            built.add(
                    rows == null
                            ? Columns.allNull(spec.typeOf(index), to - from)
                            : rows.column(index < leftWidth ? index : index - leftWidth, from, to));
        }
        return new Batch(to - from, built);
    }
}
