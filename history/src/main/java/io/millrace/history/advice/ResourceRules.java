package io.millrace.history.advice;

import io.millrace.core.Attempt;
import io.millrace.core.ByteSize;
import io.millrace.history.Shown;
import io.millrace.tuning.Footprint;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Finds too little memory, too much, and waits for the cluster. */
final class ResourceRules {
    /** Allocating a sort buffer can take a busy machine most of this. */
    private static final long LEAST_GC_MILLIS_PER_TASK = 1_000;

    private static final double USUAL_GC_SHARE = 0.05;
    /** An idle cluster starts a master, or a master its first task, well within this. */
    private static final long USUAL_START_MILLIS = 15_000;

    private final Examined job;

    ResourceRules(Examined job) {
        this.job = job;
    }

    void check() {
        for (Side side : job.sides()) {
            long gc = side.sum("GC_TIME_MILLIS");
            long total = side.tasks().stream()
                    .mapToLong(task -> task.attempt().millis())
                    .sum();
            // A short task's garbage is its own sort buffer, which no heap would cure.
            boolean explained = job.has(Fault.SMALL_FILES) || job.has(Fault.SHORT_TASKS);
            if (gc >= LEAST_GC_MILLIS_PER_TASK * side.count() && Footprint.isShortOfHeap(gc, total) && !explained) {
                gcPressure(side, gc, total);
            } else if (job.hasContainers()) {
                oversized(side);
            }
        }
        queue();
    }

    private void gcPressure(Side side, long gc, long total) {
        long heap = job.heapMegabytes(side);
        job.report(
                Fault.GC_PRESSURE,
                side.onTheClock(gc - USUAL_GC_SHARE * total),
                "%s spent %s collecting garbage, %s of their time, with a heap of %d MB each."
                        .formatted(side.counted(), Shown.duration(gc), Shown.percent(gc, total), heap),
                job.isLocal()
                        ? "Double the JVM's heap (MILLRACE_OPTS=-Xmx" + 2 * heap * job.localSlots(side)
                                + "m), or keep fewer objects."
                        : "Double the heap, or keep fewer objects.",
                job.container(
                        side,
                        Math.max(job.setup.containerMegabytes(side.phase()), Footprint.containerAround(2 * heap))));
    }

    /** The loss is mostly other jobs', so this is reported even if the job itself lost no time. */
    private void oversized(Side side) {
        long container = job.setup.containerMegabytes(side.phase());
        long peak = side.max(attempt -> Math.max(
                attempt.counter(side.phase() + "_PHYSICAL_MEMORY_BYTES_MAX"),
                attempt.counter("PHYSICAL_MEMORY_BYTES")));
        long wanted =
                Math.max(Footprint.containerAfter(peak), job.setup.number("yarn.scheduler.minimum-allocation-mb", 0));
        if (side.isMaps() && job.isPinned(MRJobConfig.IO_SORT_MB)) {
            wanted = Math.max(wanted, Footprint.containerFor(job.setup.number(MRJobConfig.IO_SORT_MB, 0)));
        }
        if (peak == 0 || 2 * wanted > container || job.has(Fault.SPILLS)) {
            return;
        }
        job.reportAnyway(
                Fault.OVERSIZED_CONTAINERS,
                (side.spanMillis() - side.millis().getMax()) * (container - wanted) / container,
                "%s held %d MB each for %s in all, and none used more than %d MB."
                        .formatted(
                                side.counted(),
                                container,
                                Shown.duration(side.millis().getSum()),
                                peak / ByteSize.MIB),
                "Ask for " + wanted + " MB, with a heap to match, so that more tasks fit the queue at once.",
                job.ifOnlyJob(job.container(side, wanted)));
    }

    private void queue() {
        long launched = job.setup.launchedMillis();
        if (launched == 0) {
            return;
        }
        long forMaster = launched - job.setup.submittedMillis();
        long forTasks = 0;
        long busyUntil = launched;
        for (Attempt attempt : job.stage.attempts().stream()
                .sorted(Comparator.comparingLong(Attempt::startMillis))
                .toList()) {
            long idle = attempt.startMillis() - busyUntil;
            forTasks += idle > USUAL_START_MILLIS ? idle : 0;
            busyUntil = Math.max(busyUntil, attempt.endMillis());
        }
        String queue = job.setting(MRJobConfig.QUEUE_NAME);
        job.report(
                Fault.QUEUE,
                Math.max(0, forMaster - USUAL_START_MILLIS) + Math.max(0, forTasks - USUAL_START_MILLIS),
                "The job waited %s for its application master%s%s."
                        .formatted(
                                Shown.duration(forMaster),
                                queue.isEmpty() ? "" : " in the queue \"" + queue + "\"",
                                forTasks == 0
                                        ? ""
                                        : ", and then " + Shown.duration(forTasks) + " with no task running"),
                "Submit at another time or to another queue. Smaller containers (the profile small-containers) are placed sooner.",
                List.of());
    }
}
