package io.millrace.columnar.sort;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.block.EncodedRows;
import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Gives each row its place on a Z-shaped curve through some columns, so that rows which are near on the curve are near
 * in every column. A value stands for its rank in a sample, so neither a column's type nor its skew matters.
 */
public final class ZOrder implements Serializable {
    /** A place is less than 2 to this power. */
    public static final int BITS = 40;

    public static final int MAX_COLUMNS = 10;

    private static final long serialVersionUID = 1L;
    private static final int MAX_RANK_BITS = 14;

    /**
     * @param bounds distinct values, ascending
     * @param bits for the values up to each bound, and then for those above all: their rank, spread out to its bits
     *     of the place
     */
    private record Axis(SortKey key, EncodedRows bounds, long[] bits) implements Serializable {}

    private final List<Integer> columns;
    private final List<Axis> axes = new ArrayList<>();

    /**
     * @param columns the positions of the columns in later batches
     * @param sample of just those columns
     */
    public ZOrder(List<Integer> columns, List<DataType> types, Batch sample) {
        this.columns = List.copyOf(columns);
        int rankBits = Math.min(MAX_RANK_BITS, BITS / columns.size());
        for (int axis = 0; axis < columns.size(); axis++) {
            SortKey key = new SortKey(0, types.get(axis), false, true);
            axes.add(axis(key, sample.select(List.of(axis)), rankBits, columns.size() - 1 - axis));
        }
    }

    private Axis axis(SortKey key, Batch sample, int rankBits, int shift) {
        int ranks = 1 << rankBits;
        Batch quantiles = RangeRouter.bounds(List.of(key), List.of(sample), Math.min(ranks, sample.size()) + 1);
        RowOrder order = new RowOrder(List.of(key));
        int[] distinct = new int[quantiles.size()];
        long[] bits = new long[quantiles.size() + 1];
        int count = 0;
        for (int from = 0; from < quantiles.size(); count++) {
            int to = order.firstAfter(quantiles, from, quantiles.size(), quantiles, from, false);
            distinct[count] = from;
            // The middle of a frequent value's ranks, so that two of them differ in a high bit.
            bits[count] = spread((from + to - 1L) * ranks / 2 / quantiles.size(), rankBits) << shift;
            from = to;
        }
        bits[count] = spread(ranks - 1, rankBits) << shift;
        return new Axis(key, EncodedRows.of(quantiles.gather(distinct, 0, count)), Arrays.copyOf(bits, count + 1));
    }

    private long spread(long rank, int rankBits) {
        long bits = 0;
        for (int bit = 0; bit < rankBits; bit++) {
            bits |= ((rank >>> bit) & 1) << (bit * columns.size());
        }
        return bits;
    }

    /** The places of a batch's rows. */
    public Function<Batch, long[]> places() {
        Function<Batch, long[]> ofKeys = placesOfKeys();
        return batch -> ofKeys.apply(batch.select(columns));
    }

    /** The same for batches that hold just the curve's columns, as the sample does. */
    public Function<Batch, long[]> placesOfKeys() {
        List<RangeRouter> routers = axes.stream()
                .map(axis -> new RangeRouter(List.of(axis.key), axis.bounds.decode(List.of(axis.key.type())), 0))
                .toList();
        return keys -> {
            long[] places = new long[keys.size()];
            for (int axis = 0; axis < routers.size(); axis++) {
                int[] ranges = routers.get(axis).firstBuckets(keys.select(List.of(axis)));
                long[] bits = axes.get(axis).bits;
                for (int row = 0; row < places.length; row++) {
                    places[row] |= bits[ranges[row]];
                }
            }
            return places;
        };
    }
}
