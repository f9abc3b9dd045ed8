package io.millrace.columnar.hash;

import io.millrace.columnar.batch.Columns;

/**
 * Numbers distinct pairs of ids from zero, in the order of their arrival.
 *
 * <p>A pair is packed into a long. While one side has few ids it takes just the lowest bits, so that the longs lie close
 * together and {@link LongIndex} needs no hashing.
 */
final class PairIndex {
    private static final int MAX_FEW_IDS = 64;

    private final int expectedSize;
    private LongIndex pairs;
    private Packing packing = new Packing(false, 0);

    private record Packing(boolean firstIsLow, int lowBits) {
        static Packing of(int firstIds, int secondIds) {
            int fewer = Math.min(firstIds, secondIds);
            return fewer > MAX_FEW_IDS
                    ? new Packing(false, Integer.SIZE)
                    : new Packing(firstIds < secondIds, Integer.SIZE - Integer.numberOfLeadingZeros(fewer - 1));
        }

        boolean holds(int firstIds, int secondIds) {
            return (firstIsLow ? firstIds : secondIds) <= 1L << lowBits;
        }

        /** A -1 on either side makes the pair negative, and no stored pair is. */
        void pack(int[] first, int[] second, long[] packed) {
            int[] high = firstIsLow ? second : first;
            int[] low = firstIsLow ? first : second;
            int shift = lowBits;
            for (int row = 0; row < first.length; row++) {
                packed[row] = (long) high[row] << shift | low[row];
            }
        }
    }

    PairIndex(int expectedSize) {
        this.expectedSize = expectedSize;
        this.pairs = new LongIndex(expectedSize);
    }

    int size() {
        return pairs.size();
    }

    long retainedBytes() {
        return pairs.retainedBytes();
    }

    /** Makes room for pairs of ids below these counts. It may repack all pairs, but only a few times in all. */
    void reserve(int firstIds, int secondIds) {
        if (packing.holds(firstIds, secondIds)) {
            return;
        }
        int[] ids = Columns.range(0, size());
        int[] second = unpair(ids);
        packing = Packing.of(firstIds, secondIds);
        if (ids.length > 0) {
            pairs = new LongIndex(expectedSize);
            pair(KeyTable.Access.ADD, ids, second, new long[ids.length]);
        }
    }

    /** Replaces each first id by its pair's. {@code scratch} is at least as long as the ids. */
    void pair(KeyTable.Access access, int[] ids, int[] second, long[] scratch) {
        packing.pack(ids, second, scratch);
        if (access == KeyTable.Access.ADD) {
            pairs.add(scratch, ids.length, ids);
        } else {
            pairs.find(scratch, ids.length, ids);
        }
    }

    /** Replaces each pair's id by its first, and returns the second ones. */
    int[] unpair(int[] ids) {
        int[] second = new int[ids.length];
        int[] high = packing.firstIsLow ? second : ids;
        int[] low = packing.firstIsLow ? ids : second;
        long[] packed = pairs.values();
        for (int i = 0; i < ids.length; i++) {
            long pair = packed[ids[i]];
            high[i] = (int) (pair >>> packing.lowBits);
            low[i] = (int) (pair & ((1L << packing.lowBits) - 1));
        }
        return second;
    }
}
