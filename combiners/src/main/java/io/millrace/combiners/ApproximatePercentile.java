package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.function.Function;
import org.apache.datasketches.kll.KllLongsSketch;
import org.apache.datasketches.kll.KllSketch;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.quantilescommon.QuantileSearchCriteria;

/**
 * Finds percentiles with a KLL sketch. With 99% confidence, a result's rank is off by at most {@code 1 / accuracy} of the
 * rows.
 *
 * @param argument of a type that fits a long
 */
record ApproximatePercentile(Operand argument, int accuracy) implements SketchFold<ApproximatePercentile.Levels> {
    static final int DEFAULT_ACCURACY = 10_000;

    /** The largest sketch that the library makes is just finer than this. */
    static final int MAX_ACCURACY = 20_000;

    private static final int MIN_LISTED_VALUES = 128;

    /** A list of this many is about as large as a new sketch. */
    private static final int LISTED_VALUES_PER_ACCURACY = 3;

    static Algebra algebra(Operand argument, double fraction, int accuracy) {
        DataType type = argument.type();
        DataType held = type.isWide() ? DataType.DOUBLE : type;
        ApproximatePercentile fold = new ApproximatePercentile(argument.as(held), accuracy);
        Function<Batch, Column> restore = new Operand(new Expr.ColumnRef(0, "percentile", held), null)
                .as(type)
                .compile();
        return new Algebra(type, List.of(fold), states -> {
            Column values = fold.finish(states, summary -> {
                long item = percentile(summary, fraction);
                return held.isFloating() ? DoubleRanks.bits(item) : item;
            });
            return restore.apply(new Batch(values.size(), List.of(values)));
        });
    }

    /** The least item that has this fraction of all items at or below it. */
    private static long percentile(Summary<Levels> summary, double fraction) {
        if (summary.hasSketch()) {
            return summary.sketch().percentile(fraction);
        }
        long[] items = summary.sortedItems();
        return items[(int) rank(fraction, items.length)];
    }

    static long rank(double fraction, long count) {
        return Math.max(0, (long) Math.ceil(fraction * count) - 1);
    }

    @Override
    public String name() {
        return "KLL sketch";
    }

    @Override
    public List<Operand> operands() {
        return List.of(argument);
    }

    @Override
    public int listedItems() {
        return Math.max(MIN_LISTED_VALUES, LISTED_VALUES_PER_ACCURACY * accuracy);
    }

    @Override
    public Levels newSketch() {
        return new Levels(accuracy);
    }

    @Override
    public Column items(Batch operands) {
        return argument.type().isFloating() ? DoubleRanks.of(operands.column(0)) : operands.column(0);
    }

    /** A class of its own, so that the library is loaded only once a group needs it. */
    static final class Levels implements Sketch {
        /** The levels' capacities shrink by a third each, and so add up to three times the first. */
        private static final int CAPACITY_PER_K = 3;

        private final KllLongsSketch sketch;

        Levels(int accuracy) {
            sketch = KllLongsSketch.newHeapInstance(KllSketch.getKFromEpsilon(1.0 / accuracy, false));
        }

        @Override
        public void add(long[] items, int count) {
            sketch.update(items, 0, count);
        }

        @Override
        public void merge(byte[] serialized) {
            sketch.merge(KllLongsSketch.heapify(Memory.wrap(serialized)));
        }

        @Override
        public byte[] serialize() {
            return sketch.toByteArray();
        }

        @Override
        public long retainedBytes() {
            return (long) Long.BYTES * Math.max(CAPACITY_PER_K * sketch.getK(), sketch.getNumRetained());
        }

        long percentile(double fraction) {
            return sketch.getQuantile(fraction, QuantileSearchCriteria.INCLUSIVE);
        }
    }
}
