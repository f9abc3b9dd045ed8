package io.millrace.jobs;

import com.google.common.base.Throwables;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.HadoopPaths;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.core.Secrets;
import io.millrace.formats.output.AlreadyCommittedException;
import io.millrace.formats.output.OutputMode;
import io.millrace.formats.output.OutputProtocol;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.Publisher;
import io.millrace.formats.output.RunJobs;
import io.millrace.history.History;
import io.millrace.jobs.internal.TaskReadLog;
import io.millrace.jobs.lower.Lowering;
import io.millrace.jobs.lower.Machines;
import io.millrace.jobs.lower.Overrides;
import io.millrace.jobs.lower.Precedents;
import io.millrace.jobs.lower.Settings;
import io.millrace.jobs.lower.StageResult;
import io.millrace.jobs.lower.StageRunner;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.BlockSplit;
import io.millrace.jobs.stage.Output;
import io.millrace.tuning.Choices;
import io.millrace.tuning.Profile;
import io.millrace.tuning.Tuner;
import io.millrace.tuning.Tuning;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** One execution of a template, from planning to its run record. */
final class Run {
    /** Opens a template's inputs and plans it. */
    interface Query {
        PlanNode plan(Inputs inputs) throws IOException;
    }

    /** {@code rejects} is the folder for malformed records, if they are to be kept. */
    record Request(
            Query query,
            Inputs.Choices inputs,
            @Nullable OutputTarget rejects,
            Overrides overrides,
            Profile profile,
            JobLabels labels,
            RunListener listener) {}

    private record Outcome(long rows, long rejected, List<String> partitions) {}

    private interface Attempt {
        Outcome run(PlanNode plan, Inputs inputs, ReadChecks checks) throws IOException;
    }

    private interface Stages<R> {
        R run(Lowering lowering, Configuration jobSettings) throws IOException;
    }

    private final JobConf conf;
    private final Request request;
    private final Tuning profileValues;
    private final Secrets secrets;
    private final RunAttendant attendant;
    private final Instant started = Instant.now();
    private final String id = RunRecord.newId(started);
    private final List<Decision> decisions = new ArrayList<>();
    private final List<RunRecord.Stage> stages = new ArrayList<>();
    private PlanLog planLog = new PlanLog();

    Run(JobConf conf, Request request) {
        this.conf = conf;
        this.request = request;
        this.profileValues = applyProfile(request.profile(), conf);
        secrets = Secrets.of(conf);
        attendant = new RunAttendant(conf, id, this::warn);
        profileValues.warnings().forEach(this::warn);
    }

    /** Call it before opening any file system: Hadoop caches each with the settings that first opened it. */
    static Tuning applyProfile(Profile profile, JobConf conf) {
        Choices choices = Tuner.explicitValues(profile, conf);
        if (profile.extendsAuto()) {
            HdfsClient.tune(choices);
        }
        Tuning values = choices.finish();
        values.applyTo(conf);
        return values;
    }

    Schema schema() {
        return inspect(inputs -> plan(inputs).schema());
    }

    /** Looks at the inputs as the run would see them, and runs nothing. */
    <R> R inspect(Inputs.Work<R> work) {
        try {
            return work.on(new Inputs(conf, request.inputs()));
        } catch (IOException | RuntimeException failure) {
            throw secrets.scrub(MillraceException.from(failure));
        }
    }

    String explain(@Nullable Function<Configuration, Writing> writing) {
        try {
            return Inputs.untilNoGuessFails(conf, request.inputs(), inputs -> explain(inputs, writing), failure -> {});
        } catch (IOException | RuntimeException failure) {
            throw secrets.scrub(MillraceException.from(failure));
        }
    }

    private String explain(Inputs inputs, @Nullable Function<Configuration, Writing> writing) throws IOException {
        PlanNode plan = plan(inputs);
        Machines machines = machines();
        Explainer explainer = new Explainer(new JobTuning(conf, machines, request.profile()));
        profileValues.decisions().stream().map(secrets::scrub).forEach(explainer::decided);
        Lowering lowering =
                new Lowering(conf, machines, request.overrides(), precedents(), id, new Path("unused"), explainer);
        if (writing == null) {
            lowering.toBlocks(plan);
        } else {
            writing.apply(conf).explain(plan, inputs, lowering);
        }
        return secrets.scrub(explainer.text(plan.schema()));
    }

    RunRecord writeTo(OutputTarget target, Function<Configuration, Writing> writing) {
        return execute(target, (plan, inputs, checks) -> {
            try (Publisher rejects = beginRejects(inputs, List.of(target.path()));
                    Publisher output = attendant.shielded(writing.apply(conf).begin(plan, inputs, attendant))) {
                // Adding to a table may rewrite or compact what it holds.
                PlanNode allWork = target.mode() == OutputMode.ERROR ? plan : null;
                return runStages(allWork, output.scratchFolder(), inputs, checks, (lowering, settings) -> {
                    RunJobs jobs = new PublisherJobs(
                            lowering,
                            settings,
                            plan,
                            output,
                            inputs.tables(),
                            request.overrides(),
                            decisions::add,
                            this::warn);
                    long rows = output.write(jobs);
                    publishRejects(rejects, checks);
                    Outcome outcome = new Outcome(rows, checks.rejected(), output.publish(rows));
                    output.tidy(jobs);
                    return outcome;
                });
            }
        });
    }

    RunRecord handTo(ResultHandler handler) {
        return execute(null, (plan, inputs, checks) -> {
            try (Publisher rejects = beginRejects(inputs, List.of());
                    ScratchFolder scratch = Machines.of(conf).local()
                            ? ScratchFolder.local(conf, id)
                            : ScratchFolder.onCluster(conf, attendant)) {
                StageResult result = runStages(
                        plan, scratch.path(), inputs, checks, (lowering, settings) -> lowering.toBlocks(plan));
                publishRejects(rejects, checks);
                BatchSink sink = handler.open(plan.schema());
                try (BatchReader reader = new BlockSplit(result.files()).open(conf)) {
                    reader.drainTo(batch -> {
                        JobRunner.checkInterrupt();
                        sink.accept(batch);
                    });
                }
                sink.finish();
                return new Outcome(result.rows(), checks.rejected(), List.of());
            }
        });
    }

    /** {@code allWork} is the run's plan, unless more may follow it. */
    private <R> R runStages(@Nullable PlanNode allWork, Path scratch, Inputs inputs, ReadChecks checks, Stages<R> work)
            throws IOException {
        Machines machines = machines();
        planLog = new PlanLog();
        Configuration settings = jobSettings(scratch, inputs);
        JobRunner jobs = new JobRunner(settings, machines, request, checks, decisions::add, stages::add, planLog);
        StageRunner watched = allWork == null ? jobs : TinyRuns.watch(allWork, jobs, request.listener());
        try {
            return work.run(
                    new Lowering(conf, machines, request.overrides(), precedents(), id, scratch, watched), settings);
        } catch (IOException | RuntimeException failure) {
            // An interrupt may surface as any I/O failure. The flag is cleared here, or it would break the clean-up
            // too.
            JobRunner.checkInterrupt();
            throw failure;
        }
    }

    private Machines machines() {
        Machines machines = Machines.of(conf);
        return machines.local()
                ? machines
                : machines.withRoom(UberJobs.slots(conf, request.profile()), new ClusterCapacity(conf));
    }

    private void warn(String warning) {
        request.listener().warning(secrets.scrub(warning));
    }

    private Precedents precedents() {
        return Tuner.learns(request.profile())
                ? new Precedents(History.earlierRuns(conf), Tuner.mostReduceContainerMegabytes(request.profile(), conf))
                : Precedents.none();
    }

    private Configuration jobSettings(Path scratch, Inputs inputs) throws IOException {
        List<Path> touched = new ArrayList<>(inputs.paths());
        inputs.tables().forEach(table -> touched.addAll(table.referredFileSystems()));
        touched.add(scratch);
        Configuration settings = Tokens.requestedFor(conf, touched);
        request.labels().addTags(settings, id);
        secrets.hideInHistoryOf(settings);
        return settings;
    }

    private @Nullable Publisher beginRejects(Inputs inputs, List<Path> outputs) throws IOException {
        List<Path> others =
                Stream.concat(inputs.paths().stream(), outputs.stream()).toList();
        try {
            return request.rejects() == null ? null : attendant.begin(request.rejects(), others, TaskReadLog.REJECTS);
        } catch (AlreadyCommittedException byEarlierTry) {
            // It ended between its two commits.
            return null;
        }
    }

    private void publishRejects(@Nullable Publisher rejects, ReadChecks checks) throws IOException {
        if (rejects != null) {
            Output files =
                    new Output.Files(TaskReadLog.REJECTS, rejects.target().write(), List.of());
            Path file = new Path(rejects.dataFolder(), "part-" + id + files.fileSuffix());
            try (OutputStream out = HadoopPaths.fileSystem(file, conf).create(file)) {
                checks.writeRejects(files.open(out, 16 * ByteSize.MIB, conf));
            }
            rejects.publish(checks.rejected());
        }
    }

    private PlanNode plan(Inputs inputs) throws IOException {
        Settings.check(conf);
        return request.query().plan(inputs);
    }

    private RunRecord execute(@Nullable OutputTarget target, Attempt attempt) {
        String output = target == null ? null : secrets.scrub(target.path().toString());
        Outcome outcome;
        try {
            if (target != null) {
                OutputProtocol.of(conf, target).checkNotCommitted(attendant);
            }
            outcome = Inputs.untilNoGuessFails(
                    conf,
                    request.inputs(),
                    inputs -> attempt.run(plan(inputs), inputs, new ReadChecks(conf)),
                    this::noteRerun);
        } catch (AlreadyCommittedException done) {
            decisions.add(new Decision(Template.ALREADY_COMMITTED, "true", String.valueOf(done.getMessage())));
            outcome = new Outcome(0, 0, List.of());
        } catch (IOException | RuntimeException | OutOfMemoryError | FSError failure) {
            MillraceException error = wasInterrupted(failure)
                    ? MillraceException.interrupted()
                    : secrets.scrub(OutOfSpace.explain(MillraceException.from(failure), output));
            RunRecord.Status status =
                    error.code() == ErrorCode.INTERRUPTED ? RunRecord.Status.KILLED : RunRecord.Status.FAILED;
            finish(status, output, new Outcome(0, 0, List.of()), error.getMessage());
            throw error;
        }
        return finish(RunRecord.Status.SUCCEEDED, output, outcome, null);
    }

    /** Hadoop's job client wraps an interrupt in an unchecked exception, and leaves the flag cleared. */
    private static boolean wasInterrupted(Throwable failure) {
        return Thread.currentThread().isInterrupted()
                || Throwables.getCausalChain(failure).stream().anyMatch(InterruptedException.class::isInstance);
    }

    private void noteRerun(MillraceException failure) {
        decisions.removeIf(decision -> !decision.setting().equals("rerun"));
        String remedy =
                failure.code() == ErrorCode.SPLIT_MISGUESSED ? "with scanned bounds" : "with types from all records";
        decisions.add(new Decision("rerun", remedy, failure.detail()));
    }

    private RunRecord finish(
            RunRecord.Status status, @Nullable String output, Outcome outcome, @Nullable String error) {
        JobLabels labels = request.labels();
        Map<String, String> tags = new TreeMap<>(labels.tags());
        tags.replaceAll(secrets::value);
        RunRecord record = new RunRecord(
                id,
                secrets.scrub(labels.name()),
                status,
                started,
                Duration.between(started, Instant.now()).toMillis(),
                tags,
                output,
                outcome.rows(),
                outcome.rejected(),
                outcome.partitions(),
                Stream.concat(profileValues.decisions().stream(), decisions.stream())
                        .map(secrets::scrub)
                        .toList(),
                stages,
                error,
                System.getProperty("user.name"),
                planLog.facts(conf, secrets::scrub));
        record = History.record(conf, record, this::warn);
        request.listener().finished(record);
        return record;
    }
}
