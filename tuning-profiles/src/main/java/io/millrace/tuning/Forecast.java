package io.millrace.tuning;

import io.millrace.core.ByteSize;
import io.millrace.core.JobSetup;
import io.millrace.core.RunRecord;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;

/** An earlier run's counters, scaled to today's input. */
record Forecast(
        String runId,
        RunRecord.Stage stage,
        boolean containerWasRefused,
        JobSetup setup,
        long inputBytesThen,
        InputSize input) {
    static Optional<Forecast> of(EarlierRuns runs, JobConf job, InputSize input) {
        if (!input.complete()) {
            return Optional.empty();
        }
        String name = job.getJobName().isEmpty() ? JobSetup.NO_NAME : job.getJobName();
        return EarlierRuns.signature(name, JobSetup.settingsOf(job))
                .flatMap(runs::find)
                .flatMap(earlier -> of(earlier, input));
    }

    private static Optional<Forecast> of(EarlierRuns.Earlier earlier, InputSize input) {
        RunRecord.Stage stage = earlier.stage();
        JobSetup setup = stage.setup();
        if (setup == null) {
            return Optional.empty();
        }
        JobSetup.InputFiles files = setup.input();
        long bytes = files != null && files.complete() ? files.bytes() : stage.counter("BYTES_READ");
        return bytes < EarlierRuns.LEAST_INPUT_BYTES
                ? Optional.empty()
                : Optional.of(new Forecast(earlier.runId(), stage, earlier.containerWasRefused(), setup, bytes, input));
    }

    double growth() {
        return (double) input.bytes() / inputBytesThen;
    }

    /** After any combiner, and before compression. */
    long shuffleBytes() {
        double passedOn =
                (double) stage.counter("REDUCE_INPUT_RECORDS") / Math.max(1, stage.counter("MAP_OUTPUT_RECORDS"));
        return Math.round(stage.counter("MAP_OUTPUT_BYTES") * passedOn * growth());
    }

    /** The sort buffer that the largest map will need. */
    long bufferMegabytes() {
        // Files that are combined, or cannot be split, give a map more than the largest split.
        long usual = Math.min(
                input.bytes(),
                inputBytesThen / Math.max(1, tasks(RunRecord.Phase.MAP).count()));
        double share = (double) Math.max(usual, input.largestSplitBytes()) / inputBytesThen;
        return Footprint.bufferMegabytes(
                Math.round(share * stage.counter("MAP_OUTPUT_BYTES")),
                Math.round(share * stage.counter("MAP_OUTPUT_RECORDS")));
    }

    /** Empty if the earlier tasks had no containers of their own, or YARN has refused a learned one. {@code load} is a task's work relative to theirs. */
    OptionalLong containerMegabytes(RunRecord.Phase phase, double load) {
        long peak = stage.counter(phase + "_PHYSICAL_MEMORY_BYTES_MAX");
        if (containerWasRefused || peak == 0 || stage.ranInMaster()) {
            return OptionalLong.empty();
        }
        long container = setup.containerMegabytes(phase);
        if (Footprint.wasShortOfHeap(stage)) {
            return OptionalLong.of(2 * container);
        }
        // A JVM fills whatever heap it has, so its size alone is no reason for a larger container.
        double more = Math.max(1, load);
        return OptionalLong.of(
                Math.min(Footprint.containerAfter(Math.round(peak * more)), Math.round(container * more)));
    }

    Stream<RunRecord.Task> tasks(RunRecord.Phase phase) {
        return stage.tasks().stream().filter(task -> task.type() == phase);
    }

    @Override
    public String toString() {
        return ByteSize.format(shuffleBytes()) + " of map output, learned from run " + runId;
    }
}
