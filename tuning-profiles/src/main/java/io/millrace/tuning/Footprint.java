package io.millrace.tuning;

import io.millrace.core.ByteSize;
import io.millrace.core.RunRecord;

/** The memory that a task needs, by what its counters say. Advice and {@code auto} size by the same rules. */
public final class Footprint {
    public static final long MOST_BUFFER_MB = 1024;
    public static final long CONTAINER_STEP_MB = 512;

    /** The rest of the heap is the job's own, whose needs are unknown. */
    private static final double BUFFER_SHARE = 0.4;

    private static final double HEAP_SHARE = 0.8;
    private static final int INDEX_BYTES_PER_RECORD = 16;
    /** Hadoop's buffer spills when it is four fifths full, and maps differ a little. */
    private static final double BUFFER_HEADROOM = 1.4;

    private static final double CONTAINER_HEADROOM = 1.5;
    private static final long LEAST_CONTAINER_MB = 1024;
    private static final double MOST_GC_SHARE = 0.2;

    private Footprint() {}

    /** The sort buffer that holds this output without a second spill. */
    public static long bufferMegabytes(long bytes, long records) {
        return (long) Math.ceil(BUFFER_HEADROOM * (bytes + INDEX_BYTES_PER_RECORD * records) / ByteSize.MIB);
    }

    /** The largest buffer that a heap should hold. */
    public static long bufferWithin(long heapMegabytes) {
        return Math.min(MOST_BUFFER_MB, (long) (heapMegabytes * BUFFER_SHARE));
    }

    /** The megabytes of a container whose heap has room for this buffer. */
    public static long containerFor(long bufferMegabytes) {
        return container(bufferMegabytes / BUFFER_SHARE / HEAP_SHARE);
    }

    public static long containerAround(long heapMegabytes) {
        return container(heapMegabytes / HEAP_SHARE);
    }

    /** The megabytes of a container for a task whose process grew to this size. */
    public static long containerAfter(long peakBytes) {
        return container(CONTAINER_HEADROOM * peakBytes / ByteSize.MIB);
    }

    public static boolean isShortOfHeap(long gcMillis, long taskMillis) {
        return gcMillis > MOST_GC_SHARE * taskMillis;
    }

    public static boolean wasShortOfHeap(RunRecord.Stage stage) {
        long taskMillis = stage.counter("MILLIS_MAPS") + stage.counter("MILLIS_REDUCES");
        // An uber job's heap is its master's, and says nothing of a container's.
        return taskMillis > 0 && !stage.ranInMaster() && isShortOfHeap(stage.counter("GC_TIME_MILLIS"), taskMillis);
    }

    private static long container(double megabytes) {
        return Math.max(LEAST_CONTAINER_MB, (long) Math.ceil(megabytes / CONTAINER_STEP_MB) * CONTAINER_STEP_MB);
    }
}
