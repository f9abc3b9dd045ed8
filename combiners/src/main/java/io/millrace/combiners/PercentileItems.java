package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.function.UnaryOperator;

/** The parts of an {@code approx_percentile}, for a caller that ranks its values itself, as longs of the same order. */
public final class PercentileItems {
    private final Aggregation aggregation;
    private final UnaryOperator<Batch> lift;
    private final double fraction;

    public PercentileItems(AggregateCall call) {
        aggregation = Aggregation.of(List.of(), List.of(call));
        lift = aggregation.compileLift();
        fraction = new Arguments(call).fraction();
    }

    /** Null for a row that does not count. */
    public LongColumn of(Batch rows) {
        return (LongColumn) lift.apply(rows).column(0);
    }

    /** The place of the result among this many items in order, from 0. */
    public long rank(long count) {
        return ApproximatePercentile.rank(fraction, count);
    }

    /** The values that items stand for. */
    public Column values(LongColumn items) {
        return aggregation
                .finish(new Batch(items.size(), List.of(items, Columns.allNull(DataType.BINARY, items.size()))))
                .column(0);
    }

    /** Comes near the result among any number of items, in little memory. */
    public final class Guess {
        private final ApproximatePercentile.Levels sketch =
                new ApproximatePercentile.Levels(ApproximatePercentile.DEFAULT_ACCURACY);
        private final long[] single = new long[1];

        public void add(long item) {
            single[0] = item;
            sketch.add(single, 1);
        }

        public long item() {
            return sketch.percentile(fraction);
        }
    }
}
