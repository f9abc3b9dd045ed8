package io.millrace.jobs.lower;

import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.core.JobSetup;
import io.millrace.core.Metric;
import io.millrace.core.RunRecord;
import io.millrace.tuning.EarlierRuns;
import io.millrace.tuning.Footprint;

/** An earlier run's shuffle, scaled from the stored bytes that its maps read to today's. */
record Precedent(EarlierRuns.Earlier earlier, JobSetup setup, long storedBytes) {
    /** No operator claims more than 1 GiB, which a container of this size has room for. */
    private static final long LARGEST_USEFUL_CONTAINER_MB = 4096;

    double rows() {
        return earlier.stage().counter(Metric.SHUFFLED_ROWS.name()) * growth();
    }

    double bytes() {
        return earlier.stage().counter(Metric.SHUFFLED_BYTES.name()) * growth();
    }

    /** Reducers that were short of memory get more, and keep it for as long as their share of the rows lasts. */
    long reduceContainerMegabytes(int reducers, long usualMegabytes) {
        RunRecord.Stage stage = earlier.stage();
        long then = setup.containerMegabytes(RunRecord.Phase.REDUCE);
        boolean wasShort = stage.counter(Metric.SPILLED_ROWS.name()) > 0 || Footprint.wasShortOfHeap(stage);
        if (earlier.containerWasRefused() || (!wasShort && then <= usualMegabytes)) {
            return usualMegabytes;
        }
        long reducersThen = stage.tasks().stream()
                .filter(task -> task.type() == RunRecord.Phase.REDUCE)
                .count();
        double wanted = (wasShort ? 2 : 1) * then * growth() * reducersThen / reducers;
        long rounded = Math.round(wanted / Footprint.CONTAINER_STEP_MB) * Footprint.CONTAINER_STEP_MB;
        return Math.max(usualMegabytes, Math.min(LARGEST_USEFUL_CONTAINER_MB, rounded));
    }

    Decision decision() {
        return new Decision(
                EarlierRuns.DECISION,
                earlier.runId(),
                "the same stage ran before, on %s; scaled to today's %s, expect to shuffle %s"
                        .formatted(
                                ByteSize.format(storedBytesThen()), ByteSize.format(storedBytes), ByteSize.format((long)
                                        bytes())));
    }

    private long storedBytesThen() {
        return setup.number(JobSetup.STAGE_INPUT_BYTES, 1);
    }

    private double growth() {
        return (double) storedBytes / storedBytesThen();
    }
}
