package io.millrace.formats.layout;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.sort.ZOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One partition's curve, cut into files.
 *
 * @param sampled the places of the sampled rows, ascending
 */
record Curve(CurveKeys keys, long[] sampled, long rows) {
    /** Rows with one place cannot be parted, so there may be fewer files than were wanted. */
    static Curve cut(ZOrder order, Batch sample, long rows, int firstFile, int wantedFiles) {
        long[] places = order.placesOfKeys().apply(sample);
        Arrays.sort(places);
        long[] cuts = IntStream.range(1, places.length == 0 ? 1 : wantedFiles)
                .mapToLong(file -> places[(int) ((long) file * places.length / wantedFiles)])
                .filter(place -> place > places[0])
                .distinct()
                .toArray();
        return new Curve(new CurveKeys(order, firstFile, cuts), places, rows);
    }

    int files() {
        return keys.cuts().length + 1;
    }
}
