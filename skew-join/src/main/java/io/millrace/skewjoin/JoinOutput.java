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

/** Builds a join's result from the row numbers of its matches. */
final class JoinOutput {
    /** Rows up to this size cannot make a batch too large, however often they repeat. */
    private static final int NARROW_VALUE_BYTES = Batch.TARGET_BYTES / Batch.TARGET_ROWS;

    private final JoinSpec spec;
    private final BatchSink sink;

    /** Some rows of one side. Without row numbers, every row of the batch once, in order. */
    record Rows(Batch batch, int @Nullable [] numbers) {
        Column column(int index, int from, int to) {
            Column column = batch.column(index);
            return numbers == null ? column : column.gather(numbers, from, to);
        }

        long valueBytes(int position) {
            int row = requireNonNull(numbers)[position];
            return batch.valueBytes(row, row + 1);
        }
    }

    JoinOutput(JoinSpec spec, BatchSink sink) {
        this.spec = spec;
        this.sink = sink;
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

    /** Pushes one batch. A side that is absent is padded with nulls. */
    void emit(@Nullable Rows left, @Nullable Rows right, int from, int to) throws IOException {
        if (from == to) {
            return;
        }
        int leftWidth = spec.left().types().size();
        List<Column> columns = new ArrayList<>(spec.output().size());
        for (int index : spec.output()) {
            Side side = index < leftWidth ? Side.LEFT : Side.RIGHT;
            int column = index < leftWidth ? index : index - leftWidth;
            Rows rows = index < leftWidth ? left : right;
            columns.add(
                    rows == null
                            ? Columns.allNull(spec.input(side).types().get(column), to - from)
                            : rows.column(column, from, to));
        }
        sink.accept(new Batch(to - from, columns));
    }

    /** As {@link #emit}, in as many batches as it takes to keep each small when large values repeat. */
    void emitWide(@Nullable Rows left, @Nullable Rows right, int count) throws IOException {
        int from = 0;
        long bytes = 0;
        for (int position = 0; position < count; position++) {
            bytes += (left == null ? 0 : left.valueBytes(position)) + (right == null ? 0 : right.valueBytes(position));
            if (bytes >= Batch.TARGET_BYTES) {
                emit(left, right, from, position + 1);
                from = position + 1;
                bytes = 0;
            }
        }
        emit(left, right, from, count);
    }
}
