package io.millrace.tuning;

import io.millrace.core.Spelling;
import java.lang.reflect.Field;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Finds Hadoop keys that do nothing: those that tutorials made up, those that Hadoop dropped, and slips of the hand. */
final class HadoopKeys {
    private static final int MOST_SLIPS = 2;

    private static final Map<String, String> REAL_KEY = Map.ofEntries(
            Map.entry("mapreduce.map.tasks.speculative.execution", MRJobConfig.MAP_SPECULATIVE),
            Map.entry("mapreduce.reduce.tasks.speculative.execution", MRJobConfig.REDUCE_SPECULATIVE),
            Map.entry("mapreduce.map.speculative.execution", MRJobConfig.MAP_SPECULATIVE),
            Map.entry("mapreduce.reduce.speculative.execution", MRJobConfig.REDUCE_SPECULATIVE),
            Map.entry(MRJobConfig.SPECULATIVE_SLOWTASK_THRESHOLD, MRJobConfig.SPECULATIVE_RETRY_AFTER_SPECULATE),
            Map.entry("yarn.app.mapreduce.am.task.estimator.class", MRJobConfig.MR_AM_TASK_ESTIMATOR),
            Map.entry(MRJobConfig.REDUCE_MERGE_INMEM_THRESHOLD, MRJobConfig.SHUFFLE_MERGE_PERCENT),
            Map.entry("io.sort.record.percent", MRJobConfig.MAP_SORT_SPILL_PERCENT),
            Map.entry("mapreduce.io.sort.mb", MRJobConfig.IO_SORT_MB),
            Map.entry("mapreduce.io.sort.factor", MRJobConfig.IO_SORT_FACTOR),
            Map.entry("mapreduce.map.output.compression.codec", MRJobConfig.MAP_OUTPUT_COMPRESS_CODEC),
            Map.entry("mapreduce.compress.map.output", MRJobConfig.MAP_OUTPUT_COMPRESS),
            Map.entry("mapreduce.map.tasks", "mapreduce.input.fileinputformat.split.maxsize"),
            Map.entry("mapreduce.reduce.tasks", MRJobConfig.NUM_REDUCES),
            Map.entry("mapreduce.child.java.opts", MRJobConfig.MAP_JAVA_OPTS),
            Map.entry(MRJobConfig.JVM_NUMTASKS_TORUN, MRJobConfig.JOB_UBERTASK_ENABLE),
            Map.entry("mapred.job.reuse.jvm.num.tasks", MRJobConfig.JOB_UBERTASK_ENABLE),
            Map.entry("mapreduce.tasktracker.map.tasks.maximum", MRJobConfig.JOB_RUNNING_MAP_LIMIT),
            Map.entry("mapreduce.tasktracker.reduce.tasks.maximum", MRJobConfig.JOB_RUNNING_REDUCE_LIMIT));

    private HadoopKeys() {}

    static boolean isHadoops(String key) {
        return Stream.of("mapreduce.", "mapred.", "yarn.", "io.", "dfs.", "fs.").anyMatch(key::startsWith);
    }

    /** Says so of a key that does nothing. A key that is merely unknown may be the job's own, and passes. */
    static Optional<String> whyUseless(String key) {
        String real = REAL_KEY.get(key);
        if (real != null) {
            return Optional.of("Hadoop ignores " + key + ". The key that it reads is " + real + ".");
        }
        if (!key.toLowerCase(Locale.ROOT).startsWith("mapreduce.") || Declared.KEYS.contains(key)) {
            return Optional.empty();
        }
        return Spelling.nearest(key, Declared.KEYS, MOST_SLIPS)
                .filter(near -> !key.startsWith(near + ".") && !isKnown(key))
                .map(near -> "Hadoop has no key " + key + ". Did you mean " + near + "?");
    }

    private static boolean isKnown(String key) {
        JobConf defaults = new JobConf(false);
        defaults.addResource("mapred-default.xml");
        return Configuration.isDeprecated(key) || defaults.getRaw(key) != null;
    }

    /** The keys that this release of Hadoop declares. */
    private static final class Declared {
        static final Set<String> KEYS = constantsOf(
                MRJobConfig.class,
                MRConfig.class,
                org.apache.hadoop.mapreduce.lib.input.FileInputFormat.class,
                org.apache.hadoop.mapreduce.lib.output.FileOutputFormat.class);

        private static Set<String> constantsOf(Class<?>... types) {
            Set<String> keys = new TreeSet<>();
            for (Class<?> type : types) {
                for (Field field : type.getFields()) {
                    try {
                        if (field.get(null) instanceof String key && key.startsWith("mapreduce.")) {
                            keys.add(key);
                        }
                    } catch (IllegalAccessException e) {
                        throw new IllegalStateException(e);
                    }
                }
            }
            return keys;
        }
    }
}
