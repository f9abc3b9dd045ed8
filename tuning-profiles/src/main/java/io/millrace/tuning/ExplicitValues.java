package io.millrace.tuning;

import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/** Turns the values that a profile spells out into Hadoop's keys. */
final class ExplicitValues {
    private static final Pattern HEAP_OPTION = Pattern.compile("(?<!\\S)-Xm([xs])(\\S+)");

    private static final Map<ProfileKey, String> SAME_VALUE = new EnumMap<>(Map.of(
            ProfileKey.SPILL_THRESHOLD, MRJobConfig.MAP_SORT_SPILL_PERCENT,
            ProfileKey.MERGE_FACTOR, MRJobConfig.IO_SORT_FACTOR,
            ProfileKey.REDUCERS, MRJobConfig.NUM_REDUCES,
            ProfileKey.FETCH_BUFFER, MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT,
            ProfileKey.KEEP_IN_MEMORY, MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT,
            ProfileKey.PARALLEL_FETCHES, MRJobConfig.SHUFFLE_PARALLEL_COPIES,
            ProfileKey.SLOW_START, MRJobConfig.COMPLETED_MAPS_FOR_REDUCE_SLOWSTART,
            ProfileKey.SAMPLE_ROWS, "millrace.skew.sample-rows",
            ProfileKey.OUTPUT_REPLICATION, "dfs.replication"));

    private final Profile profile;
    private final Choices choices;

    private ExplicitValues(Profile profile, Choices choices) {
        this.profile = profile;
        this.choices = choices;
    }

    static void give(Profile profile, Choices choices) {
        ExplicitValues values = new ExplicitValues(profile, choices);
        // Raw keys first, so that a heap is merged into the JVM options among them.
        profile.hadoopKeys().forEach((key, entry) -> choices.give(key, entry.text(), entry.place()));
        SAME_VALUE.forEach((key, hadoopKey) -> values.give(key, hadoopKey, value -> value));
        values.give(ProfileKey.SPILL_BUFFER, MRJobConfig.IO_SORT_MB, ExplicitValues::megabytes);
        values.give(ProfileKey.SPLIT_SIZE, FileInputFormat.SPLIT_MINSIZE, ByteSize::parse);
        values.give(ProfileKey.SPLIT_SIZE, FileInputFormat.SPLIT_MAXSIZE, ByteSize::parse);
        values.give(ProfileKey.UBER, MRJobConfig.JOB_UBERTASK_ENABLE, "on"::equals);
        for (String environment : List.of(MRJobConfig.MAP_ENV, MRJobConfig.REDUCE_ENV, MRJobConfig.MR_AM_ENV)) {
            values.give(ProfileKey.JAVA_HOME, environment + ".JAVA_HOME", value -> value);
        }
        if (profile.value(ProfileKey.SPECULATION).filter("off"::equals).isPresent()) {
            values.give(ProfileKey.SPECULATION, MRJobConfig.MAP_SPECULATIVE, off -> false);
            values.give(ProfileKey.SPECULATION, MRJobConfig.REDUCE_SPECULATIVE, off -> false);
        }
        values.giveShuffleCodec();
        values.giveCache();
        for (TaskKeys task : TaskKeys.values()) {
            values.giveMemory(task);
        }
    }

    private static long megabytes(String size) {
        return ByteSize.parse(size) / ByteSize.MIB;
    }

    private boolean give(ProfileKey key, String hadoopKey, Function<String, Object> convert) {
        Optional<String> value = profile.value(key);
        return value.isPresent() && choices.give(hadoopKey, convert.apply(value.get()), profile.place(key));
    }

    private void giveShuffleCodec() {
        give(ProfileKey.SHUFFLE_CODEC, MRJobConfig.MAP_OUTPUT_COMPRESS, codec -> !codec.equals("none"));
        if (profile.value(ProfileKey.SHUFFLE_CODEC).filter("none"::equals).isEmpty()) {
            give(ProfileKey.SHUFFLE_CODEC, MRJobConfig.MAP_OUTPUT_COMPRESS_CODEC, ExplicitValues::codecClass);
        }
    }

    private void giveCache() {
        Optional<String> folder = profile.value(ProfileKey.CACHE_FOLDER);
        boolean sized = profile.value(ProfileKey.CACHE_SIZE).isPresent();
        if (folder.isPresent() ? !sized || !folder.get().startsWith("/") : sized) {
            throw new MillraceException(
                    ErrorCode.INVALID_PROFILE,
                    profile.place(folder.isPresent() ? ProfileKey.CACHE_FOLDER : ProfileKey.CACHE_SIZE)
                            + ": a cache needs an absolute folder and a size, as in"
                            + " cache: {dir: /mnt/ssd/millrace, size: 100g}.");
        }
        give(ProfileKey.CACHE_FOLDER, "millrace.cache.dir", value -> value);
        give(ProfileKey.CACHE_SIZE, "millrace.cache.size", value -> value);
    }

    static String codecClass(String codec) {
        return "org.apache.hadoop.io.compress."
                + switch (codec) {
                    case "lz4" -> "Lz4Codec";
                    case "snappy" -> "SnappyCodec";
                    default -> "DefaultCodec";
                };
    }

    /** Hadoop derives the heap from the container only where no {@code -Xmx} is given, so the site's is replaced. */
    private void giveMemory(TaskKeys task) {
        JobConf conf = choices.conf();
        boolean resized = give(task.container, task.containerKey, ExplicitValues::megabytes);
        String optionsKey = task.optionsKeyIn(conf);
        String options = Objects.requireNonNullElse(conf.getRaw(optionsKey), "");
        boolean hasHeap = options.contains("-Xmx");
        OptionalLong heap = profile.number(task.heap);
        Origin origin = Origin.of(conf, optionsKey);
        if (hasHeap && (origin == Origin.FINAL || origin == Origin.USER)) {
            if (resized || heap.isPresent()) {
                choices.note(optionsKey, options, Origin.describe(conf, optionsKey));
            }
        } else if (heap.isPresent()) {
            choices.amend(task.optionsKey, withHeap(options, heap.getAsLong()), profile.place(task.heap));
        } else if (resized && hasHeap && origin == Origin.DEFAULT) {
            double ratio = conf.getDouble(MRJobConfig.HEAP_MEMORY_MB_RATIO, MRJobConfig.DEFAULT_HEAP_MEMORY_MB_RATIO);
            long bytes = (long) (profile.number(task.container).orElseThrow() * ratio);
            choices.amend(task.optionsKey, withHeap(options, bytes), profile.place(task.container));
        }
    }

    /** Every other option survives, but for an initial heap that would no longer fit. */
    private static String withHeap(String options, long heapBytes) {
        String others = HEAP_OPTION
                .matcher(options)
                .replaceAll(option -> option.group(1).equals("s")
                                && JobConf.parseMaximumHeapSizeMB("-Xmx" + option.group(2)) * ByteSize.MIB <= heapBytes
                        ? Matcher.quoteReplacement(option.group())
                        : "");
        return (others.strip() + " -Xmx" + heapBytes / ByteSize.MIB + "m").strip();
    }
}
