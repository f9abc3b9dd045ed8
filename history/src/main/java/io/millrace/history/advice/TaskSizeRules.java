package io.millrace.history.advice;

import io.millrace.core.ByteSize;
import io.millrace.core.JobSetup;
import io.millrace.core.Metric;
import io.millrace.history.Shown;
import io.millrace.history.advice.Diagnosis.Change;
import io.millrace.tuning.ProfileKey;
import java.util.List;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/** Finds work that was cut into too many pieces, or too few. */
final class TaskSizeRules {
    private static final int MANY_TASKS = 10;
    private static final long SMALL_TASK_BYTES = 8 * ByteSize.MIB;
    private static final long GOOD_TASK_BYTES = 128 * ByteSize.MIB;
    private static final long LOCAL_BLOCK_BYTES = 32 * ByteSize.MIB;
    private static final long LONG_TASK_MILLIS = 600_000;
    private static final long GOOD_TASK_MILLIS = 120_000;
    private static final int USUAL_GZIP_RATIO = 4;

    private final Examined job;
    private final JobSetup.InputFiles input;

    TaskSizeRules(Examined job) {
        this.job = job;
        this.input = job.input();
    }

    void check() {
        job.maps.slowest().ifPresent(this::unsplittable);
        for (Side side : job.sides()) {
            tooMany(side);
            tooFew(side);
        }
    }

    private void unsplittable(Side.Work slowest) {
        long block = job.isLocal() ? LOCAL_BLOCK_BYTES : job.setup.number("dfs.blocksize", GOOD_TASK_BYTES);
        long split = Math.max(
                job.setup.number(FileInputFormat.SPLIT_MINSIZE, 1),
                Math.min(job.setup.number(FileInputFormat.SPLIT_MAXSIZE, Long.MAX_VALUE), block));
        long bytes = input.largestFileBytes();
        long pieces = bytes * (input.largestFile().endsWith(".gz") ? USUAL_GZIP_RATIO : 1) / split;
        boolean readWhole = job.maps.count() <= Math.max(input.files(), input.files() - 2 + bytes / split);
        boolean combined = (job.setting(MRJobConfig.INPUT_FORMAT_CLASS_ATTR) + job.setting("mapred.input.format.class"))
                .contains("Combine");
        // Among many waves of maps, a long one delays nothing.
        if (pieces >= 2
                && input.files() > 0
                && readWhole
                && !combined
                && 2 * slowest.millis() >= job.maps.spanMillis()) {
            job.report(
                    Fault.UNSPLITTABLE_INPUT,
                    slowest.millis() - slowest.millis() / pieces,
                    "One map read all %s of a file (%s) in %s, where a split is %s."
                            .formatted(
                                    ByteSize.format(bytes),
                                    input.largestFile(),
                                    Shown.duration(slowest.millis()),
                                    ByteSize.format(split)),
                    "Store it in several files, or in a form that can be split: \"millrace convert\" writes Parquet, and"
                            + " text in splittable gzip, zstd, lz4 or snappy.",
                    List.of());
        }
    }

    private void tooMany(Side side) {
        long bytes = bytesOf(side);
        long median = side.median(Side.Work::millis);
        long slots = job.isLocal() ? job.localSlots(side) : 1;
        if (side.count() < Math.max(MANY_TASKS, 4 * slots)
                || bytes / side.count() >= SMALL_TASK_BYTES
                || median > (job.isLocal() ? 2_000 : 30_000)) {
            return;
        }
        long wanted = Math.max(slots, bytes / GOOD_TASK_BYTES + 1);
        // No task is quicker than its start, and a start takes no longer than this.
        long startMillis = Math.min(side.millis().getMin(), job.isLocal() ? 200 : 5_000);
        double betweenTasks = job.isLocal()
                ? Math.max(0, side.spanMillis() * slots - side.millis().getSum()) / (double) slots
                : 0;
        long lost = side.onTheClock((double) (side.count() - wanted) * startMillis) + Math.round(betweenTasks);
        String evidence = "%s took %s each%s, and even the quickest took %s."
                .formatted(
                        side.counted(),
                        Shown.duration(median),
                        bytes == 0 ? "" : " for " + ByteSize.format(bytes / side.count()),
                        Shown.duration(side.millis().getMin()));
        if (!side.isMaps()) {
            job.report(Fault.SHORT_TASKS, lost, evidence, reducerCure(wanted), reducers(wanted));
        } else if (input.files() > side.count() / 2 && bytes > 0) {
            job.report(
                    Fault.SMALL_FILES,
                    lost,
                    "The input is " + Shown.count(input.files(), "file") + ". " + evidence,
                    "Let a map read many files, which changes its record keys and the order of values; or merge the"
                            + " files where they are written.",
                    List.of(new Change(ProfileKey.COMBINE_FILES, "on", FileInputFormat.SPLIT_MAXSIZE)));
        } else {
            job.report(
                    Fault.SHORT_TASKS,
                    lost,
                    evidence,
                    job.isTemplate() ? "Leave out --split-size, or raise it." : "Give each map more of the input.",
                    bytes == 0 ? List.of() : splits(Math.min(GOOD_TASK_BYTES, bytes / wanted)));
        }
    }

    private void tooFew(Side side) {
        long median = side.median(Side.Work::millis);
        // On YARN, the maps that ran at once show what the reducers could have had.
        long room = job.isLocal() ? job.localSlots(side) : side.isMaps() ? 0 : Math.round(job.maps.parallelism());
        boolean dominates = median >= (job.isLocal() ? 2_000 : 30_000) && 3 * median >= job.stage.millis();
        long wanted = Math.max(
                dominates ? room : 0, median >= LONG_TASK_MILLIS ? side.count() * median / GOOD_TASK_MILLIS : 0);
        wanted = Math.min(
                wanted,
                side.isMaps()
                        ? input.bytes() / ByteSize.KIB
                        : job.stage.counter(job.isTemplate() ? Metric.SHUFFLED_ROWS.name() : "REDUCE_INPUT_GROUPS"));
        boolean inOneWave = side.spanMillis() < 2 * side.millis().getMax();
        if (wanted < 2L * side.count() || !inOneWave || (side.isMaps() && job.has(Fault.UNSPLITTABLE_INPUT))) {
            return;
        }
        job.report(
                Fault.LONG_TASKS,
                median - median * side.count() / wanted,
                "%s worked for %s of the job's %s%s."
                        .formatted(
                                side.counted(),
                                Shown.duration(median),
                                Shown.duration(job.stage.millis()),
                                room > side.count() ? ", with room for " + room + " at once" : ""),
                side.isMaps() ? "Cut the input into " + wanted + " splits." : reducerCure(wanted),
                side.isMaps() ? splits(input.bytes() / wanted) : reducers(wanted));
    }

    private long bytesOf(Side side) {
        return side.isMaps() ? input.bytes() : job.stage.counter("REDUCE_SHUFFLE_BYTES");
    }

    private String reducerCure(long wanted) {
        return "Use " + Shown.count(wanted, "reducer")
                + (job.isTemplate()
                        ? " (--reducers)."
                        : ", if nothing depends on the number of output files or on one sorted file.");
    }

    private List<Change> reducers(long wanted) {
        return job.ifOnlyJob(List.of(
                new Change(ProfileKey.REDUCERS, Long.toString(Math.min(wanted, 100_000)), MRJobConfig.NUM_REDUCES)));
    }

    private List<Change> splits(long bytes) {
        long unit = bytes >= SMALL_TASK_BYTES ? ByteSize.MIB : ByteSize.KIB;
        long size = Math.max(1, (bytes + unit - 1) / unit) * unit;
        return List.of(new Change(ProfileKey.SPLIT_SIZE, ByteSize.exact(size), FileInputFormat.SPLIT_MAXSIZE));
    }
}
