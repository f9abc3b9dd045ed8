package io.millrace.core;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/**
 * What a job was given, and when. Times are milliseconds since 1970.
 *
 * @param launchedMillis when YARN started its master; 0 for a local job, and until Hadoop's history file has been read
 * @param settings those that bear on its speed. The rest of a configuration may hold secrets, and is never kept.
 * @param input null if the job reads no files, or if they were not looked at
 * @param pinned the keys among the settings that a profile cannot change: the command line's, the code's and final ones
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public record JobSetup(
        long submittedMillis,
        long launchedMillis,
        Map<String, String> settings,
        @Nullable InputFiles input,
        List<String> pinned) {
    /** Stands for the name of a job that has none. */
    public static final String NO_NAME = "(no name)";

    /** Among the settings of a local job: the heap of the JVM in which all its tasks ran. */
    public static final String LOCAL_HEAP_MB = "millrace.local.heap-mb";

    /**
     * Among the settings of a template's stage: a digest of what its maps read and do.
     *
     * @hidden
     */
    public static final String STAGE_SIGNATURE = "millrace.stage.signature";

    /**
     * Beside that digest: the stored bytes that the maps read.
     *
     * @hidden
     */
    public static final String STAGE_INPUT_BYTES = "millrace.stage.input-bytes";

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

    private static final String SHARED_JVM_OPTIONS = "mapred.child.java.opts";
    private static final List<String> JVM_OPTIONS =
            List.of(SHARED_JVM_OPTIONS, MRJobConfig.MAP_JAVA_OPTS, MRJobConfig.REDUCE_JAVA_OPTS);

    /** The heap's sizes and the JVM's switches. Other options, such as system properties, may hold passwords. */
    private static final Pattern KEPT_OPTION = Pattern.compile("-Xm[xsn]\\w+|-XX:[+-]\\w+");

    private static final Pattern YIELDING_SOURCE = Pattern.compile(".*-(default|site)\\.xml|Millrace|profile .*");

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
        pinned = List.copyOf(pinned);
    }

    /** A setup in which no key is pinned. */
    public JobSetup(
            long submittedMillis, long launchedMillis, Map<String, String> settings, @Nullable InputFiles input) {
        this(submittedMillis, launchedMillis, settings, input, List.of());
    }

    /**
     * The same with more settings.
     *
     * @hidden
     */
    public JobSetup withSettings(Map<String, String> more) {
        Map<String, String> all = new TreeMap<>(settings);
        all.putAll(more);
        return new JobSetup(submittedMillis, launchedMillis, all, input, pinned);
    }

    /** A setting that is a positive number or size, or else {@code otherwise}. */
    public long number(String key, long otherwise) {
        try {
            long value = ByteSize.parse(settings.getOrDefault(key, "0"));
            return value > 0 ? value : otherwise;
        } catch (IllegalArgumentException noNumber) {
            return otherwise;
        }
    }

    /** Hadoop's key for the size of these tasks' containers. */
    public static String containerKey(RunRecord.Phase phase) {
        return phase == RunRecord.Phase.MAP ? MRJobConfig.MAP_MEMORY_MB : MRJobConfig.REDUCE_MEMORY_MB;
    }

    /** The key that these tasks' JVM options come from. */
    public String optionsKey(RunRecord.Phase phase) {
        String own = phase == RunRecord.Phase.MAP ? MRJobConfig.MAP_JAVA_OPTS : MRJobConfig.REDUCE_JAVA_OPTS;
        return settings.containsKey(own) ? own : SHARED_JVM_OPTIONS;
    }

    /** Hadoop derives the container from the heap where only that is given. */
    public long containerMegabytes(RunRecord.Phase phase) {
        long heap = givenHeapMegabytes(phase);
        return number(containerKey(phase), heap > 0 ? heap * 5 / 4 : MRJobConfig.DEFAULT_MAP_MEMORY_MB);
    }

    /** The heap that was given, or else the four fifths of the container that Hadoop takes. */
    public long heapMegabytes(RunRecord.Phase phase) {
        long heap = givenHeapMegabytes(phase);
        return heap > 0 ? heap : containerMegabytes(phase) * 4 / 5;
    }

    private long givenHeapMegabytes(RunRecord.Phase phase) {
        return JobConf.parseMaximumHeapSizeMB(settings.getOrDefault(optionsKey(phase), ""));
    }

    /**
     * Of a job that is being submitted now.
     *
     * @hidden
     */
    public static JobSetup of(Configuration job, @Nullable InputFiles input) {
        Map<String, String> settings = settingsOf(job);
        if (job.get("mapreduce.framework.name", "local").equals("local")) {
            settings.put(LOCAL_HEAP_MB, Long.toString(Runtime.getRuntime().maxMemory() / ByteSize.MIB));
        }
        return new JobSetup(System.currentTimeMillis(), 0, settings, input, pinnedIn(job));
    }

    /**
     * Also of a configuration that was read back from the job's own files.
     *
     * @hidden
     */
    public static List<String> pinnedIn(Configuration job) {
        Set<String> fixedBySite = job.getFinalParameters();
        return Stream.concat(KEPT.stream(), JVM_OPTIONS.stream())
                .filter(key -> fixedBySite.contains(key) || isUsers(job.getPropertySources(key)))
                .sorted()
                .toList();
    }

    private static boolean isUsers(String @Nullable [] sources) {
        if (sources == null) {
            return false;
        }
        for (int i = sources.length - 1; i >= 0; i--) {
            if (!sources[i].endsWith(MRJobConfig.JOB_CONF_FILE) && !sources[i].endsWith("_conf.xml")) {
                return !YIELDING_SOURCE.matcher(sources[i]).matches();
            }
        }
        return false;
    }

    /**
     * Values are raw, since a variable would be filled from this process's environment.
     *
     * @hidden
     */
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
