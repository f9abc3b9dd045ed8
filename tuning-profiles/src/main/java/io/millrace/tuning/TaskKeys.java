package io.millrace.tuning;

import io.millrace.core.ByteSize;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/** The settings that maps and reducers each have their own of. */
enum TaskKeys {
    MAP(TaskType.MAP, MRJobConfig.MAP_MEMORY_MB, MRJobConfig.MAP_JAVA_OPTS, ProfileKey.MAP_MEMORY, ProfileKey.MAP_HEAP),
    REDUCE(
            TaskType.REDUCE,
            MRJobConfig.REDUCE_MEMORY_MB,
            MRJobConfig.REDUCE_JAVA_OPTS,
            ProfileKey.REDUCE_MEMORY,
            ProfileKey.REDUCE_HEAP);

    final TaskType type;
    final String containerKey;
    final String optionsKey;
    final ProfileKey container;
    final ProfileKey heap;

    TaskKeys(TaskType type, String containerKey, String optionsKey, ProfileKey container, ProfileKey heap) {
        this.type = type;
        this.containerKey = containerKey;
        this.optionsKey = optionsKey;
        this.container = container;
        this.heap = heap;
    }

    /** The key that this task's JVM options come from: its own, or the one that both kinds share. */
    String optionsKeyIn(JobConf conf) {
        return conf.getRaw(optionsKey) != null ? optionsKey : "mapred.child.java.opts";
    }

    /** The heap in a container, as Hadoop works it out. */
    long heapBytes(JobConf conf) {
        return JobConf.parseMaximumHeapSizeMB(conf.getTaskJavaOpts(type)) * ByteSize.MIB;
    }

    /** The key that settles that heap. */
    String heapKeyIn(JobConf conf) {
        String key = optionsKeyIn(conf);
        return conf.get(key, "").contains("-Xmx") ? key : containerKey;
    }
}
