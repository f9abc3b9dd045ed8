package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.hash.KeyHasher;
import io.millrace.columnar.type.DataType;
import java.util.List;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;

/** Counts distinct values with a HyperLogLog sketch of their hashes. The estimate does not depend on the rows' order. */
record ApproximateDistinct(Operand argument, int logRegisters) implements SketchFold<ApproximateDistinct.Registers> {
    static final double DEFAULT_ERROR = 0.05;
    static final double LEAST_ERROR = 0.001;

    /** These take 4 KiB and err by 1.6%, so fewer would save little. */
    private static final int MIN_LOG_REGISTERS = 12;

    private static final double ERROR_OF_ONE_REGISTER = 1.04;
    private static final int LISTED_HASHES = 128;

    /** {@code error} is the greatest relative standard deviation that the estimate may have. */
    static Algebra algebra(Operand argument, double error) {
        int needed = (int) Math.ceil(2 * Math.log(ERROR_OF_ONE_REGISTER / error) / Math.log(2));
        ApproximateDistinct fold = new ApproximateDistinct(argument, Math.max(MIN_LOG_REGISTERS, needed));
        return new Algebra(
                DataType.BIGINT,
                List.of(fold),
                states -> CountFold.orZero(fold.finish(states, ApproximateDistinct::estimate)));
    }

    private static long estimate(Summary<Registers> summary) {
        if (summary.hasSketch()) {
            return summary.sketch().estimate();
        }
        long[] hashes = summary.sortedItems();
        long distinct = 1;
        for (int i = 1; i < hashes.length; i++) {
            distinct += hashes[i] == hashes[i - 1] ? 0 : 1;
        }
        return distinct;
    }

    @Override
    public String name() {
        return "HyperLogLog sketch";
    }

    @Override
    public List<Operand> operands() {
        return List.of(argument);
    }

    @Override
    public int listedItems() {
        return LISTED_HASHES;
    }

    @Override
    public Registers newSketch() {
        return new Registers(logRegisters);
    }

    @Override
    public Column items(Batch operands) {
        long[] hashes = new KeyHasher(List.of(argument.type()), 0, 1).hashes(operands);
        return new LongColumn(hashes.length, hashes, operands.column(0).nulls());
    }

    /** A class of its own, so that the library is loaded only once a group needs it. */
    static final class Registers implements Sketch {
        private final Union union;

        private Registers(int logRegisters) {
            union = new Union(logRegisters);
        }

        @Override
        public void add(long[] hashes, int count) {
            for (int i = 0; i < count; i++) {
                union.update(hashes[i]);
            }
        }

        @Override
        public void merge(byte[] serialized) {
            union.update(HllSketch.heapify(serialized));
        }

        @Override
        public byte[] serialize() {
            return union.getResult(TgtHllType.HLL_8).toCompactByteArray();
        }

        @Override
        public long retainedBytes() {
            return union.getUpdatableSerializationBytes();
        }

        /** The library's default estimator depends on the order of the updates; this one reads only the registers. */
        long estimate() {
            return Math.round(union.getCompositeEstimate());
        }
    }
}
