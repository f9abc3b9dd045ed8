package io.millrace.tuning;

import io.millrace.tuning.run.LibJars;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;

/**
 * What {@code auto} knows of an existing job.
 *
 * @param mapHeapBytes what one map can count on: under the local runner, its share of this JVM
 */
record JobFacts(
        boolean local,
        long mapHeapBytes,
        long reduceHeapBytes,
        int reducers,
        Optional<InputSize> input,
        Optional<Forecast> forecast) {
    static JobFacts of(JobConf conf) {
        return of(conf, InputSize.of(conf), Optional.empty());
    }

    static JobFacts of(JobConf conf, Optional<InputSize> input, Optional<Forecast> forecast) {
        int reducers = conf.getNumReduceTasks();
        if (!LibJars.isLocal(conf)) {
            return new JobFacts(
                    false, TaskKeys.MAP.heapBytes(conf), TaskKeys.REDUCE.heapBytes(conf), reducers, input, forecast);
        }
        long heap = Runtime.getRuntime().maxMemory();
        int maps = conf.getInt("mapreduce.local.map.tasks.maximum", 1);
        int reduces = Math.min(reducers, conf.getInt("mapreduce.local.reduce.tasks.maximum", 1));
        return new JobFacts(true, heap / Math.max(1, maps), heap / Math.max(1, reduces), reducers, input, forecast);
    }

    boolean sorts() {
        return reducers > 0;
    }
}
