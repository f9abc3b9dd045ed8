package io.millrace.core;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/**
 * What a job was given, and when. Times are milliseconds since 1970.
 *
 * @param launchedMillis when YARN started its master; 0 for a local job, and until Hadoop's history file has been read
 * @param settings those that bear on its speed. The rest of a configuration may hold secrets, and is never kept.
 * @param input null if the job reads no files, or if they were not looked at
 */
public record JobSetup(
        long submittedMillis,
        long launchedMillis,
        Map<String, String> settings,
        @Nullable InputFiles input) {
    private static final List<String> KEPT = List.of(
            "mapreduce.framework.name",
            MRJobConfig.QUEUE_NAME,
            MRJobConfig.NUM_MAPS,
            MRJobConfig.NUM_REDUCES,
            MRJobConfig.JOB_UBERTASK_ENABLE,
            MRJobConfig.COMPLETED_MAPS_FOR_REDUCE_SLOWSTART,
            MRJobConfig.MAP_MEMORY_MB,
            MRJobConfig.REDUCE_MEMORY_MB,
            MRJobConfig.MAP_CPU_VCORES,
            MRJobConfig.REDUCE_CPU_VCORES,
            MRJobConfig.HEAP_MEMORY_MB_RATIO,
            MRJobConfig.IO_SORT_MB,
            MRJobConfig.IO_SORT_FACTOR,
            MRJobConfig.MAP_SORT_SPILL_PERCENT,
            MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR,
            MRJobConfig.MAP_OUTPUT_COMPRESS,
            MRJobConfig.MAP_OUTPUT_COMPRESS_CODEC,
            MRJobConfig.MAP_OUTPUT_KEY_CLASS,
            MRJobConfig.MAP_OUTPUT_VALUE_CLASS,
            MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT,
            MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT,
            MRJobConfig.SHUFFLE_PARALLEL_COPIES,
            MRJobConfig.MAP_SPECULATIVE,
            MRJobConfig.REDUCE_SPECULATIVE,
            MRJobConfig.MR_AM_JOB_SPECULATOR,
            MRJobConfig.INPUT_FORMAT_CLASS_ATTR,
            MRJobConfig.MAP_CLASS_ATTR,
            MRJobConfig.COMBINE_CLASS_ATTR,
            MRJobConfig.PARTITIONER_CLASS_ATTR,
            MRJobConfig.REDUCE_CLASS_ATTR,
            MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR,
            "mapred.input.format.class",
            "mapred.mapper.class",
            "mapred.combiner.class",
            "mapred.partitioner.class",
            "mapred.reducer.class",
            "mapred.output.format.class",
            "mapreduce.job.reduce.shuffle.consumer.plugin.class",
            "mapreduce.input.fileinputformat.inputdir",
            "mapreduce.input.fileinputformat.numinputfiles",
            "mapreduce.input.fileinputformat.split.minsize",
            "mapreduce.input.fileinputformat.split.maxsize",
            "mapreduce.output.fileoutputformat.outputdir",
            "mapreduce.local.map.tasks.maximum",
            "mapreduce.local.reduce.tasks.maximum",
            "yarn.scheduler.minimum-allocation-mb",
            "yarn.scheduler.maximum-allocation-mb",
            "dfs.blocksize");

    private static final List<String> JVM_OPTIONS =
            List.of("mapred.child.java.opts", MRJobConfig.MAP_JAVA_OPTS, MRJobConfig.REDUCE_JAVA_OPTS);

    /** The heap's sizes and the JVM's switches. Other options, such as system properties, may hold passwords. */
    private static final Pattern KEPT_OPTION = Pattern.compile("-Xm[xsn]\\w+|-XX:[+-]\\w+");

    /** A job may name thousands of input paths. */
    private static final int MAX_VALUE_CHARACTERS = 2000;

    /**
     * A look at a job's input.
     *
     * @param complete false if there are more files than were counted
     */
    public record InputFiles(long files, long bytes, String largestFile, long largestFileBytes, boolean complete) {}

    public JobSetup {
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    }

    /** Of a job that is being submitted now. */
    public static JobSetup of(Configuration job, @Nullable InputFiles input) {
        return new JobSetup(System.currentTimeMillis(), 0, settingsOf(job), input);
    }

    /** Values are raw, since a variable would be filled from this process's environment. */
    public static Map<String, String> settingsOf(Configuration job) {
        Secrets secrets = Secrets.of(job);
        Map<String, String> settings = new TreeMap<>();
        for (String key : KEPT) {
            String raw = job.getRaw(key);
            if (raw != null) {
                String value = secrets.scrub(raw);
                settings.put(
                        key,
                        value.length() > MAX_VALUE_CHARACTERS
                                ? value.substring(0, MAX_VALUE_CHARACTERS) + "..."
                                : value);
            }
        }
        for (String key : JVM_OPTIONS) {
            String value = job.getRaw(key);
            if (value != null) {
                settings.put(
                        key,
                        Arrays.stream(value.split("\\s+"))
                                .filter(KEPT_OPTION.asMatchPredicate())
                                .collect(Collectors.joining(" ")));
            }
        }
        return settings;
    }
}
