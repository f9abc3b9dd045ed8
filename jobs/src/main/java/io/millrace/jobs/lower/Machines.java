package io.millrace.jobs.lower;

import io.millrace.core.ByteSize;
import java.util.function.ToIntFunction;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * Where tasks will run, and how each one's heap is divided.
 *
 * @param slots the tasks that run at once in one JVM: the driver's, or on a cluster an application master's, where it may be 0
 * @param containers the maps or reducers that the whole cluster can run at once. Asking may take a call to YARN
 */
public record Machines(
        boolean local, int slots, long mapHeapBytes, long reduceHeapBytes, ToIntFunction<TaskType> containers) {
    /** Stands for a cluster that is large, or whose size is unknown. */
    public static final int MANY_CONTAINERS = Integer.MAX_VALUE;

    /** With Hadoop's buffers these come to 60%, which leaves the collector a young generation and some slack. */
    private static final double OPERATOR_SHARE = 0.4;

    private static final double HADOOP_BUFFER_SHARE = 0.2;

    private static final long DRIVER_BYTES = 48 * ByteSize.MIB;
    private static final long MIN_SLOT_BYTES = 192 * ByteSize.MIB;

    public Machines(boolean local, int slots, long mapHeapBytes, long reduceHeapBytes) {
        this(local, slots, mapHeapBytes, reduceHeapBytes, type -> MANY_CONTAINERS);
    }

    public static Machines of(JobConf conf) {
        String framework = conf.get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
        if (!framework.equals(MRConfig.LOCAL_FRAMEWORK_NAME)) {
            return new Machines(false, 0, containerHeap(conf, TaskType.MAP), containerHeap(conf, TaskType.REDUCE));
        }
        long heap = Math.max(Runtime.getRuntime().maxMemory() - DRIVER_BYTES, 16 * ByteSize.MIB);
        int fitting = (int) Math.min(Runtime.getRuntime().availableProcessors(), heap / MIN_SLOT_BYTES);
        int slots = Math.max(1, conf.getInt("mapreduce.local.map.tasks.maximum", fitting));
        return new Machines(true, slots, heap / slots, heap / slots);
    }

    public Machines withRoom(int masterSlots, ToIntFunction<TaskType> clusterContainers) {
        return new Machines(local, masterSlots, mapHeapBytes, reduceHeapBytes, clusterContainers);
    }

    /** What the shuffle may hold in an application master that runs so many tasks at once. */
    public long masterShuffleBytes(int threads) {
        return threads * hadoopBufferBytes(Math.max(mapHeapBytes, reduceHeapBytes));
    }

    private static long containerHeap(JobConf conf, TaskType type) {
        return JobConf.parseMaximumHeapSizeMB(conf.getTaskJavaOpts(type)) * ByteSize.MIB;
    }

    static long operatorBytes(long heapBytes) {
        return (long) (heapBytes * OPERATOR_SHARE);
    }

    /** For the sort buffer of a map, or the fetched blocks of a reducer. */
    static long hadoopBufferBytes(long heapBytes) {
        return (long) (heapBytes * HADOOP_BUFFER_SHARE);
    }

    /** The tasks that share one copy of a broadcast table. */
    int tasksPerHeap() {
        return local ? slots : 1;
    }
}
