package io.millrace.columnar.shuffle;

/**
 * The key of a map output record, packed into a long: reducer, bucket, and the input's turn within that bucket. Hadoop
 * sorts by it, and so hands a reducer one bucket at a time, a join's build side first.
 */
public final class ShuffleKey {
    private ShuffleKey() {}

    public static long of(int reducer, int bucket, int turn) {
        return (long) reducer << 40 | (long) bucket << 8 | turn;
    }

    public static int reducer(long key) {
        return (int) (key >>> 40);
    }

    public static int bucket(long key) {
        return (int) (key >>> 8);
    }

    public static int turn(long key) {
        return (int) key & 0xFF;
    }
}
