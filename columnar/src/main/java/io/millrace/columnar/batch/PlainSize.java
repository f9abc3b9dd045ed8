package io.millrace.columnar.batch;

import java.io.IOException;
import java.util.List;

/** Sizes batches for whatever spells out every dictionary code, where a small batch can stand for gigabytes. */
public final class PlainSize {
    private static final long MAX_PART_BYTES = 2L * Batch.TARGET_BYTES;

    private PlainSize() {}

    /** The heap that the batch would take without dictionaries. */
    public static long of(Batch batch) {
        return of(batch.columns(), 0, batch.size());
    }

    /** Hands on the rows in order, in parts that are not empty, of a few megabytes at most or else of one row. */
    public static void inParts(Batch batch, BatchSink sink) throws IOException {
        if (batch.size() > 0) {
            inParts(batch, 0, batch.size(), sink);
        }
    }

    private static void inParts(Batch batch, int from, int to, BatchSink sink) throws IOException {
        if (to - from > 1 && of(batch.columns(), from, to) > MAX_PART_BYTES) {
            int middle = (from + to) >>> 1;
            inParts(batch, from, middle, sink);
            inParts(batch, middle, to, sink);
        } else {
            sink.accept(batch.slice(from, to));
        }
    }

    /** The same for some rows of some columns. */
    public static long of(List<Column> columns, int from, int to) {
        long bytes = 0;
        for (Column column : columns) {
            if (column instanceof NestedColumn nested) {
                bytes += 4L * (to - from) + of(nested.children(), nested.offsets()[from], nested.offsets()[to]);
            } else {
                bytes += column instanceof DictionaryColumn coded
                        ? coded.expandedBytes(from, to)
                        : column.valueBytes(from, to);
            }
        }
        return bytes;
    }
}
