package io.millrace.tuning;

import io.millrace.core.ByteSize;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** What {@code auto} chooses for an existing job. It never changes what the job writes. */
final class AutoSizing {
    private static final double KEPT_SHARE = 0.35;

    /** A map's records, with the buffer's 16 bytes for each, seldom take over three times its input. */
    private static final int OUTPUT_PER_INPUT_BYTE = 3;

    private static final long MIN_BUFFER_MB = 16;

    /** Hadoop's buffer sorts every duplicate before a combiner sees it, which is quickest while they fit the cache. */
    private static final long STOCK_COMBINING_BUFFER_MB = 32;

    private static final long SMALL_INPUT_BYTES = 64 * ByteSize.MIB;
    private static final long LARGE_INPUT_BYTES = 16 * ByteSize.GIB;

    private final Profile profile;
    private final Choices choices;
    private final JobConf conf;
    private final JobFacts job;

    AutoSizing(Profile profile, Choices choices, JobFacts job) {
        this.profile = profile;
        this.choices = choices;
        this.conf = choices.conf();
        this.job = job;
    }

    void choose() {
        if (job.sorts()) {
            chooseSortBuffer();
            chooseShuffleCodec();
            chooseReduceBuffers();
        }
        if (profile.extendsAuto()) {
            choices.choose("io.file.buffer.size", 65536, "fewer system calls than with Hadoop's 4096");
            int pollMillis = job.local() ? 20 : 250;
            choices.choose(Job.COMPLETION_POLL_INTERVAL_KEY, pollMillis, "notice the job's end sooner");
            choices.choose(Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, pollMillis, "notice the job's end sooner");
            if (!job.local() && isInputUnder(LARGE_INPUT_BYTES)) {
                choices.choose(
                        MRJobConfig.MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS, 250, "get containers sooner, for " + input());
            }
        }
    }

    private void chooseSortBuffer() {
        long fitting = Math.max(1, Footprint.bufferWithin(job.mapHeapBytes() / ByteSize.MIB));
        String heap = "two fifths of a map's heap of " + ByteSize.format(job.mapHeapBytes());
        if (Plugins.usesSortBuffer(conf)) {
            long before = MemoryChecks.bufferBytes(conf) / ByteSize.MIB;
            choose(ProfileKey.SPILL_BUFFER, MRJobConfig.IO_SORT_MB, fitting, "it grows with need, up to " + heap);
            if (MemoryChecks.bufferBytes(conf) / ByteSize.MIB > before) {
                String bound = job.local() ? ", and to half its limit, since a local map has one attempt" : "";
                choices.choose(
                        SortBuffer.ASSURED_MB, before, "beyond its usual size, only while the heap has room" + bound);
            }
        } else if (conf.get(MRJobConfig.COMBINE_CLASS_ATTR, conf.get("mapred.combiner.class")) != null) {
            choose(
                    ProfileKey.SPILL_BUFFER,
                    MRJobConfig.IO_SORT_MB,
                    Math.min(fitting, STOCK_COMBINING_BUFFER_MB),
                    "with a combiner, Hadoop's buffer is quickest when it sorts little at a time");
        } else {
            // Compressed or nested input is larger than it looks, so the site's size is the least.
            long least = Math.max(MIN_BUFFER_MB, MemoryChecks.bufferBytes(conf) / ByteSize.MIB);
            long wanted = job.forecast()
                    .map(Forecast::bufferMegabytes)
                    .or(() ->
                            job.input().map(input -> OUTPUT_PER_INPUT_BYTE * input.largestSplitBytes() / ByteSize.MIB))
                    .orElse(fitting);
            choose(
                    ProfileKey.SPILL_BUFFER,
                    MRJobConfig.IO_SORT_MB,
                    Math.min(fitting, Math.max(least, wanted)),
                    "one spill for the largest split"
                            + job.forecast()
                                    .map(known -> ", as learned from run " + known.runId())
                                    .orElse("") + ", within " + heap);
        }
        choose(ProfileKey.MERGE_FACTOR, MRJobConfig.IO_SORT_FACTOR, 64, "merge in one pass");
    }

    private void chooseShuffleCodec() {
        if (!profile.isAuto(ProfileKey.SHUFFLE_CODEC) || conf.getCompressMapOutput()) {
            return;
        }
        if (job.local() || isShuffleUnder(SMALL_INPUT_BYTES)) {
            choices.note(
                    MRJobConfig.MAP_OUTPUT_COMPRESS,
                    "false",
                    job.local() ? "no network lies between local tasks" : "not worth it for " + shuffle());
        } else if (choices.choose(
                MRJobConfig.MAP_OUTPUT_COMPRESS,
                true,
                "the shuffle crosses the network"
                        + job.forecast().map(known -> ", with " + known).orElse(""))) {
            choices.choose(
                    MRJobConfig.MAP_OUTPUT_COMPRESS_CODEC, ExplicitValues.codecClass("lz4"), "the quickest codec");
        }
    }

    private void chooseReduceBuffers() {
        if (job.local() && profile.isAuto(ProfileKey.FETCH_BUFFER)) {
            choices.choose(
                    MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES,
                    job.reduceHeapBytes(),
                    "a reducer's share of this JVM's heap");
        }
        double fetchShare = conf.getDouble(
                MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT, MRJobConfig.DEFAULT_SHUFFLE_INPUT_BUFFER_PERCENT);
        choose(
                ProfileKey.KEEP_IN_MEMORY,
                MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT,
                Math.min(100, Math.round(100 * KEPT_SHARE / fetchShare)) / 100.0,
                "map output up to " + ByteSize.format((long) (job.reduceHeapBytes() * KEPT_SHARE))
                        + " a reducer is never written to disk");
        if (!job.local() && job.input().isPresent() && !isShuffleUnder(LARGE_INPUT_BYTES)) {
            choose(ProfileKey.PARALLEL_FETCHES, MRJobConfig.SHUFFLE_PARALLEL_COPIES, 20, "many maps, for " + shuffle());
        }
    }

    private void choose(ProfileKey key, String hadoopKey, Object value, String reason) {
        if (profile.isAuto(key)) {
            choices.choose(hadoopKey, value, reason);
        }
    }

    private boolean isInputUnder(long bytes) {
        return job.input().filter(input -> input.isUnder(bytes)).isPresent();
    }

    /** Without an earlier run, the input stands for the shuffle. */
    private boolean isShuffleUnder(long bytes) {
        return job.forecast().map(known -> known.shuffleBytes() < bytes).orElseGet(() -> isInputUnder(bytes));
    }

    private String shuffle() {
        return job.forecast().map(Forecast::toString).orElseGet(this::input);
    }

    private String input() {
        return job.input().map(InputSize::toString).orElse("an input of unknown size");
    }
}
