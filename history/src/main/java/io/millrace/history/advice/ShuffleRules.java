package io.millrace.history.advice;

import io.millrace.core.ByteSize;
import io.millrace.core.Metric;
import io.millrace.core.RunRecord;
import io.millrace.history.Shown;
import io.millrace.history.advice.Diagnosis.Change;
import io.millrace.tuning.Footprint;
import io.millrace.tuning.ProfileKey;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Finds work that the sort and the shuffle need not have done. */
final class ShuffleRules {
    /** What it costs to write a record and read it back. A share of the tasks' own time caps each estimate. */
    private static final double MILLIS_PER_RECORD = 0.001;

    private static final double BYTES_PER_MILLI = 50_000;
    private static final long HEAVY_SHUFFLE_BYTES = 64 * ByteSize.MIB;
    private static final Change ONE_PASS = new Change(ProfileKey.MERGE_FACTOR, "100", MRJobConfig.IO_SORT_FACTOR);

    private final Examined job;
    private final long emitted;
    private final long emittedBytes;

    ShuffleRules(Examined job) {
        this.job = job;
        this.emitted = job.maps.sum("MAP_OUTPUT_RECORDS");
        this.emittedBytes = job.maps.sum("MAP_OUTPUT_BYTES");
    }

    void check() {
        operatorSpills();
        if (emittedBytes == 0) {
            return;
        }
        spills();
        mergePasses();
        if (!job.isTemplate() && job.run.status() == RunRecord.Status.SUCCEEDED) {
            missingCombiner();
            uselessCombiner();
            uncompressed();
        }
    }

    private void spills() {
        Side maps = job.maps;
        long again = writtenAgain(maps);
        long lost = maps.onTheClock(cost(again, maps.millis().getSum() * (again / (again + 2.0 * emitted))));
        long needed = maps.max(
                map -> Footprint.bufferMegabytes(map.counter("MAP_OUTPUT_BYTES"), map.counter("MAP_OUTPUT_RECORDS")));
        long present = job.setup.number(MRJobConfig.IO_SORT_MB, MRJobConfig.DEFAULT_IO_SORT_MB);
        long wanted = Math.min(Footprint.MOST_BUFFER_MB, Math.max(needed, present));
        long fitting = Math.max(1, Footprint.bufferWithin(job.heapMegabytes(maps)));
        List<Change> changes = new ArrayList<>();
        long container = Footprint.containerFor(wanted);
        if (wanted > fitting && container <= job.largestContainerMegabytes()) {
            changes.addAll(job.container(maps, container));
        }
        long buffer = changes.isEmpty() ? Math.min(wanted, fitting) : wanted;
        if (buffer > present) {
            changes.add(Change.megabytes(ProfileKey.SPILL_BUFFER, buffer, MRJobConfig.IO_SORT_MB));
        }
        changes.add(ONE_PASS);
        job.report(
                Fault.SPILLS,
                lost,
                "Maps emitted %s and wrote %s to disk again. The largest map needs a buffer of %d MB and had %d MB; %s."
                        .formatted(Shown.count(emitted, "record"), Shown.count(again), needed, present, mergeFactor()),
                buffer >= needed
                        ? "Give the sort buffer room for a map's whole output."
                        : "A map's output does not fit its heap: give it more memory or smaller splits, and merge in one pass.",
                changes);
    }

    private void mergePasses() {
        Side reducers = job.reducers;
        long again = writtenAgain(reducers);
        long records = Math.max(1, reducers.sum("REDUCE_INPUT_RECORDS"));
        job.report(
                Fault.MERGE_PASSES,
                reducers.onTheClock(cost(again, reducers.millis().getSum() * (again / (again + 2.0 * records)))),
                "Reducers took %s and wrote %s to disk again while merging; %s."
                        .formatted(Shown.count(records, "record"), Shown.count(again), mergeFactor()),
                "Merge more files in a pass, and fetch into more of the heap.",
                job.isTemplate()
                        ? List.of(ONE_PASS)
                        : List.of(
                                ONE_PASS,
                                new Change(ProfileKey.FETCH_BUFFER, "0.7", MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT)));
    }

    private void operatorSpills() {
        Side reducers = job.reducers;
        long spilled = job.stage.counter(Metric.SPILLED_ROWS.name());
        long rows = Math.max(1, job.stage.counter(Metric.SHUFFLED_ROWS.name()));
        job.report(
                Fault.SPILLS,
                reducers.onTheClock(reducers.millis().getSum() * (spilled / (spilled + 2.0 * rows))),
                "Reducers took %s and spilled %s, with a heap of %d MB each."
                        .formatted(Shown.count(rows, "row"), Shown.count(spilled), job.heapMegabytes(reducers)),
                "Use more reducers (--reducers), or give each more memory.",
                job.container(reducers, 2 * job.setup.containerMegabytes(reducers.phase())));
    }

    private void missingCombiner() {
        long groups = job.stage.counter("REDUCE_INPUT_GROUPS");
        // Frequent keys are in every map's output, and rare ones in few.
        double left = groups * Math.sqrt(job.maps.count());
        boolean summarises = job.stage.counter("REDUCE_OUTPUT_RECORDS") <= 2 * groups
                && job.stage.counter("BYTES_WRITTEN") < emittedBytes / 3;
        if (job.stage.counter("COMBINE_INPUT_RECORDS") > 0 || groups == 0 || left > emitted / 2.0 || !summarises) {
            return;
        }
        double taskMillis =
                job.maps.millis().getSum() / 2.0 + job.reducers.millis().getSum();
        String verdict = job.reasonFor(MRJobConfig.COMBINE_CLASS_ATTR) + job.reasonFor("mapred.combiner.class");
        boolean refused = verdict.startsWith("not-combinable");
        job.report(
                Fault.MISSING_COMBINER,
                job.maps.onTheClock((1 - left / emitted) * cost(emitted, taskMillis)),
                "%s with only %s crossed the shuffle uncombined, and the reducers made %s of them."
                        .formatted(
                                Shown.count(emitted, "record"),
                                Shown.count(groups, "key"),
                                Shown.count(job.stage.counter("REDUCE_OUTPUT_RECORDS"))),
                refused
                        ? "Write a combiner, if partial results can be merged. The reducer itself is " + verdict + "."
                        : "Combine in the maps. \"millrace run\" adds a combiner where the reducer is proved to allow it.",
                refused ? List.of() : List.of(new Change(ProfileKey.COMBINER, "auto", "")));
    }

    private void uselessCombiner() {
        long in = job.maps.sum("COMBINE_INPUT_RECORDS");
        long removed = in - job.maps.sum("COMBINE_OUTPUT_RECORDS");
        if (in == 0 || removed > emitted / 10) {
            return;
        }
        boolean ours = (job.setting(MRJobConfig.COMBINE_CLASS_ATTR) + job.setting("mapred.combiner.class"))
                .startsWith("io.millrace.");
        job.report(
                Fault.USELESS_COMBINER,
                job.maps.onTheClock(
                        Math.min(in * MILLIS_PER_RECORD, job.maps.millis().getSum() / 4.0)),
                "The combiner read %s and removed %s of the maps' output."
                        .formatted(Shown.count(in, "record"), Shown.percent(removed, emitted)),
                "Keys hardly repeat within a map, so drop the combiner" + (ours ? "." : " from the job's code."),
                ours ? job.ifOnlyJob(List.of(new Change(ProfileKey.COMBINER, "off", ""))) : List.of());
    }

    private void uncompressed() {
        long bytes = job.stage.counter("REDUCE_SHUFFLE_BYTES");
        if (job.hasContainers()
                && bytes >= HEAVY_SHUFFLE_BYTES
                && job.setting(MRJobConfig.MAP_OUTPUT_COMPRESS).equals("false")) {
            // Half of the bytes would go, both where they are written and where they are fetched.
            double saved = bytes / 2.0 / BYTES_PER_MILLI;
            job.report(
                    Fault.UNCOMPRESSED_SHUFFLE,
                    job.maps.onTheClock(saved) + job.reducers.onTheClock(saved),
                    ByteSize.format(bytes) + " of map output went to disk and over the network uncompressed.",
                    "Compress it with a quick codec.",
                    List.of(new Change(ProfileKey.SHUFFLE_CODEC, "lz4", MRJobConfig.MAP_OUTPUT_COMPRESS)));
        }
    }

    private static long writtenAgain(Side side) {
        return side.tasks().stream()
                .mapToLong(task -> task.attempt().recordsSpilledAgain())
                .sum();
    }

    private double cost(long records, double mostMillis) {
        double recordBytes = (double) emittedBytes / Math.max(1, emitted);
        return Math.min(mostMillis, records * (MILLIS_PER_RECORD + recordBytes / BYTES_PER_MILLI));
    }

    private String mergeFactor() {
        return "a pass merged " + job.setup.number(MRJobConfig.IO_SORT_FACTOR, MRJobConfig.DEFAULT_IO_SORT_FACTOR)
                + " files";
    }
}
