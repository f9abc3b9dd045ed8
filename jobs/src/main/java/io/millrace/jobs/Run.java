package io.millrace.jobs;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.type.Schema;
import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.formats.FileCodec;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.Publication;
import io.millrace.jobs.lower.Lowering;
import io.millrace.jobs.lower.Machines;
import io.millrace.jobs.lower.Overrides;
import io.millrace.jobs.lower.Settings;
import io.millrace.jobs.lower.StageResult;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.BlockSplit;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** One execution of a template, from planning to its run record. */
final class Run {
    /** Opens a template's inputs and plans it. */
    interface Query {
        PlanNode plan(Inputs inputs) throws IOException;
    }

    record Request(
            Query query,
            Inputs.Choices inputs,
            Overrides overrides,
            FileCodec codec,
            JobLabels labels,
            RunListener listener) {}

    private interface Body {
        /** Returns the rows of the result. */
        long run(PlanNode plan, Machines machines, JobRunner jobs) throws IOException;
    }

    private interface Stages {
        StageResult run() throws IOException;
    }

    private final JobConf conf;
    private final Request request;
    private final Inputs inputs;
    private final Instant started = Instant.now();
    private final String id = Long.toString(started.toEpochMilli(), 36) + "-"
            + HexFormat.of().toHexDigits(new SplittableRandom().nextLong());
    private final List<Decision> decisions = new ArrayList<>();
    private final List<RunRecord.Stage> stages = new ArrayList<>();

    Run(JobConf conf, Request request) {
        this.conf = conf;
        this.request = request;
        this.inputs = new Inputs(conf, request.inputs());
    }

    Schema schema() {
        try {
            return plan().schema();
        } catch (IOException | RuntimeException failure) {
            throw MillraceException.from(failure);
        }
    }

    String explain(@Nullable OutputTarget target) {
        try {
            PlanNode plan = plan();
            Machines machines = Machines.of(conf);
            Explainer explainer = new Explainer(new JobTuning(conf, machines));
            Path unused = new Path("unused");
            Lowering lowering = new Lowering(conf, machines, request.overrides(), id, unused, explainer);
            if (target == null) {
                lowering.toBlocks(plan);
            } else {
                Publication.check(conf, target, inputs.paths(), plan.schema());
                lowering.toParquet(plan, request.codec(), target.path());
            }
            return explainer.text(plan.schema());
        } catch (IOException | RuntimeException failure) {
            throw MillraceException.from(failure);
        }
    }

    RunRecord writeTo(OutputTarget target) {
        return execute(target.path().toString(), (plan, machines, jobs) -> {
            try (Publication publication = Publication.begin(conf, target, inputs.paths(), plan.schema(), id)) {
                Lowering lowering =
                        new Lowering(conf, machines, request.overrides(), id, publication.scratchFolder(), jobs);
                long rows = stoppable(() -> lowering.toParquet(plan, request.codec(), publication.dataFolder()))
                        .rows();
                // The result is whole by now, so a late interrupt must not break off the renames.
                boolean interrupted = Thread.interrupted();
                try {
                    publication.publish(rows);
                } finally {
                    if (interrupted) {
                        Thread.currentThread().interrupt();
                    }
                }
                return rows;
            }
        });
    }

    RunRecord handTo(ResultHandler handler) {
        return execute(null, (plan, machines, jobs) -> {
            try (ScratchFolder scratch =
                    machines.local() ? ScratchFolder.local(conf, id) : ScratchFolder.onCluster(conf, id)) {
                Lowering lowering = new Lowering(conf, machines, request.overrides(), id, scratch.path(), jobs);
                StageResult result = stoppable(() -> lowering.toBlocks(plan));
                BatchSink sink = handler.open(plan.schema());
                try (BatchReader reader = new BlockSplit(result.files()).open(conf)) {
                    reader.drainTo(batch -> {
                        JobRunner.checkInterrupt();
                        sink.accept(batch);
                    });
                }
                sink.finish();
                return result.rows();
            }
        });
    }

    /** An interrupt may surface as any I/O failure. The flag is cleared here, or it would break the clean-up too. */
    private static StageResult stoppable(Stages stages) throws IOException {
        try {
            return stages.run();
        } catch (IOException | RuntimeException failure) {
            JobRunner.checkInterrupt();
            throw failure;
        }
    }

    private PlanNode plan() throws IOException {
        Settings.check(conf);
        return request.query().plan(inputs);
    }

    private RunRecord execute(@Nullable String output, Body body) {
        long rows;
        try {
            PlanNode plan = plan();
            Machines machines = Machines.of(conf);
            JobRunner jobs =
                    new JobRunner(conf, machines, request.labels(), request.listener(), decisions::add, stages::add);
            rows = body.run(plan, machines, jobs);
        } catch (IOException | RuntimeException | OutOfMemoryError failure) {
            MillraceException error =
                    Thread.currentThread().isInterrupted() ? JobRunner.interrupted() : MillraceException.from(failure);
            finish(
                    error.code() == ErrorCode.INTERRUPTED ? RunRecord.Status.KILLED : RunRecord.Status.FAILED,
                    output,
                    0,
                    error.getMessage());
            throw error;
        }
        return finish(RunRecord.Status.SUCCEEDED, output, rows, null);
    }

    private RunRecord finish(RunRecord.Status status, @Nullable String output, long rows, @Nullable String error) {
        long millis = Duration.between(started, Instant.now()).toMillis();
        JobLabels labels = request.labels();
        RunRecord record = new RunRecord(
                id, labels.name(), status, started, millis, labels.tags(), output, rows, decisions, stages, error);
        request.listener().finished(record);
        return record;
    }
}
