package io.millrace.formats.layout;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.sort.ZOrder;
import io.millrace.formats.Completion;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Gives each row of one partition its file and its key. A key is the file's number, then the place on the curve, then
 * a 1 bit, so that no row has the key at which a file {@linkplain #startOf starts}.
 *
 * @param cuts the first place of each file but the first, ascending
 */
record CurveKeys(ZOrder order, int firstFile, long[] cuts) implements Completion {
    static long startOf(int file) {
        return (long) file << (ZOrder.BITS + 1);
    }

    static long key(int file, long place) {
        return startOf(file) | (place << 1) | 1;
    }

    static Batch extended(Batch batch, long[]... more) {
        return batch.with(Arrays.stream(more)
                .map(values -> new LongColumn(batch.size(), values, null))
                .toList());
    }

    int fileOf(long place) {
        int found = Arrays.binarySearch(cuts, place);
        return firstFile + (found < 0 ? ~found : found + 1);
    }

    @Override
    public UnaryOperator<Batch> completer() {
        Function<Batch, long[]> places = order.places();
        return batch -> {
            long[] keys = places.apply(batch);
            long[] files = new long[keys.length];
            for (int row = 0; row < keys.length; row++) {
                int file = fileOf(keys[row]);
                files[row] = file;
                keys[row] = key(file, keys[row]);
            }
            return extended(batch, files, keys);
        };
    }
}
