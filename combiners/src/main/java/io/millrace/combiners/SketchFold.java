package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * A fold whose state is a {@link Summary}. It travels as two columns: a single item with null bytes, which is what a row
 * starts as, or the summary's bytes.
 *
 * @param <S> the sketch that takes over from a list of the items
 */
interface SketchFold<S extends Sketch> extends Fold {
    /** The most items that are listed. A group with no more has no sketch, and an exact result. */
    int listedItems();

    S newSketch();

    /** Each row's item, or null. */
    Column items(Batch operands);

    @Override
    default List<DataType> stateTypes() {
        return List.of(DataType.BIGINT, DataType.BINARY);
    }

    @Override
    default List<Column> lift(Batch operands) {
        return List.of(items(operands), Columns.allNull(DataType.BINARY, operands.size()));
    }

    @Override
    default Accumulator newAccumulator() {
        return new Summaries<>(this);
    }

    /** A long from each state, or null where there is none. */
    default LongColumn finish(List<Column> states, ToLongFunction<Summary<S>> result) {
        LongColumn items = (LongColumn) states.get(0);
        BytesColumn serialized = BytesColumn.flatten(states.get(1));
        long[] results = new long[items.size()];
        for (int row = 0; row < results.length; row++) {
            if (!items.isNull(row)) {
                Summary<S> summary = new Summary<>(this);
                summary.merge(items, serialized, row);
                results[row] = result.applyAsLong(summary);
            }
        }
        return new LongColumn(results.length, results, items.nulls());
    }
}
