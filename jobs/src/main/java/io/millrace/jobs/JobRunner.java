package io.millrace.jobs;

import io.millrace.core.Attempt;
import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.HadoopPaths;
import io.millrace.core.JobSetup;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.core.Secrets;
import io.millrace.jobs.cluster.TaskClasspath;
import io.millrace.jobs.internal.MapSplit;
import io.millrace.jobs.internal.RunningTask;
import io.millrace.jobs.internal.StageJob;
import io.millrace.jobs.internal.TaskReports;
import io.millrace.jobs.internal.TaskSummary;
import io.millrace.jobs.internal.WholeStageSplit;
import io.millrace.jobs.lower.Machines;
import io.millrace.jobs.lower.Placement;
import io.millrace.jobs.lower.Stage;
import io.millrace.jobs.lower.StageResult;
import io.millrace.jobs.lower.StageRunner;
import io.millrace.jobs.stage.BlockFile;
import io.millrace.jobs.stage.Output;
import io.millrace.jobs.stage.StagePlan;
import io.millrace.tuning.Profile;
import io.millrace.tuning.Tuning;
import io.millrace.tuning.run.LocalAttempts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;

/** Runs each stage, as a MapReduce job or in the driver, and keeps its record. Several stages may run at once. */
final class JobRunner implements StageRunner {
    private final Configuration conf;
    private final Machines machines;
    private final Profile profile;
    private final JobLabels labels;
    private final RunListener listener;
    private final ReadChecks checks;
    private final Consumer<Decision> decisions;
    private final Consumer<RunRecord.Stage> records;
    private final PlanLog log;
    private boolean hasWarned;
    private volatile boolean hasLostMaster;

    JobRunner(
            Configuration conf,
            Machines machines,
            Run.Request request,
            ReadChecks checks,
            Consumer<Decision> decisions,
            Consumer<RunRecord.Stage> records,
            PlanLog log) {
        this.log = log;
        this.conf = conf;
        this.machines = machines;
        this.profile = request.profile();
        this.labels = request.labels();
        this.listener = new OneAtATime(request.listener());
        this.checks = checks;
        this.decisions = decisions;
        this.records = records;
    }

    /** Clears the thread's flag as it throws, since the clean-up that follows could not do its I/O otherwise. */
    static void checkInterrupt() {
        if (Thread.interrupted()) {
            throw MillraceException.interrupted();
        }
    }

    static Decision ofStage(Stage stage, Decision decision) {
        return new Decision("stage-" + stage.number() + "." + decision.setting(), decision.value(), decision.reason());
    }

    @Override
    public boolean isConcurrent() {
        return true;
    }

    @Override
    public synchronized void decided(Decision decision) {
        decisions.accept(decision);
    }

    private synchronized void record(RunRecord.Stage stage) {
        records.accept(stage);
    }

    private synchronized void warnOnce(Tuning tuning) {
        if (!hasWarned) {
            hasWarned = true;
            tuning.warnings()
                    .forEach(warning -> listener.warning(Secrets.of(conf).scrub(warning)));
        }
    }

    @Override
    public StageResult run(Stage stage) throws IOException {
        checkInterrupt();
        StagePlan plan = stage.plan();
        log.started(stage);
        List<TaskSummary> tasks = runTasks(stage);
        log.finished(stage, tasks);
        checks.stageFinished(stage, tasks);
        RunRecord.Phase lastPhase = plan.shuffle() == null ? RunRecord.Phase.MAP : RunRecord.Phase.REDUCE;
        List<TaskSummary> writers = tasks.stream()
                .filter(summary -> summary.task().type() == lastPhase)
                .toList();
        long rows =
                writers.stream().mapToLong(summary -> summary.task().rowsOut()).sum();

        FileSystem fs = HadoopPaths.fileSystem(stage.outputFolder(), conf);
        List<BlockFile> files = new ArrayList<>();
        if (rows == 0
                && plan.output() instanceof Output.Files output
                && output.partitionColumns().isEmpty()) {
            // An empty result still carries its schema.
            Path file = new Path(stage.outputFolder(), RunningTask.fileName(plan, lastPhase, 0));
            plan.output().open(fs.create(file), ByteSize.MIB, conf).finish();
        } else if (rows > 0 && plan.output() instanceof Output.Blocks) {
            for (FileStatus file :
                    fs.listStatus(stage.outputFolder(), path -> path.getName().startsWith("part-"))) {
                files.add(new BlockFile(file.getPath().toUri(), file.getLen()));
            }
            files.sort(Comparator.comparing(BlockFile::uri));
        }
        return new StageResult(
                files, rows, writers.stream().mapToLong(TaskSummary::blockBytes).sum(), false);
    }

    private List<TaskSummary> runTasks(Stage stage) throws IOException {
        Placement.Memory memory = stage.placement().memory();
        if (stage.inDriver()) {
            DriverRunner driver = stage.placement().host() == Placement.Host.DRIVER_SCAN
                    ? new DriverRunner(conf, machines, new RunListener() {}, record -> {})
                    : new DriverRunner(conf, machines, listener, this::record);
            Optional<List<TaskSummary>> tasks = SharedHeap.within(memory, () -> driver.run(stage));
            return tasks.isPresent()
                    ? tasks.get()
                    : runElsewhere(stage, Placement.Host.JOB, "the stage shuffles more than the driver can hold");
        }
        if (stage.inMaster() && hasLostMaster) {
            return runElsewhere(
                    stage, Placement.Host.CONTAINERS, "an earlier stage could not run in its application master");
        }
        try {
            return SharedHeap.within(memory, () -> runJob(stage));
        } catch (JobMonitor.MasterFailedException failure) {
            hasLostMaster = true;
            // Only that job has written there.
            HadoopPaths.fileSystem(stage.outputFolder(), conf).delete(stage.outputFolder(), true);
            TaskReports.of(stage.plan(), conf).clear();
            return runElsewhere(stage, Placement.Host.CONTAINERS, String.valueOf(failure.getMessage()));
        }
    }

    private List<TaskSummary> runElsewhere(Stage stage, Placement.Host host, String reason) throws IOException {
        decided(ofStage(stage, new Decision("job", host == Placement.Host.JOB ? "on" : "in containers", reason)));
        Placement.Memory memory = stage.placement().memory();
        if (memory == Placement.Memory.SMALL_SHARE) {
            memory = machines.local() ? Placement.Memory.TASK_SLOTS : Placement.Memory.UNSHARED;
        }
        return runTasks(stage.movedTo(host, memory));
    }

    private List<TaskSummary> runJob(Stage stage) throws IOException {
        Job job = Job.getInstance(conf);
        List<Class<?>> userClasses = StageJob.configure(job, stage.plan(), stage.outputFolder());
        List<? extends MapSplit> splits = stage.splits();
        if (stage.inMaster()) {
            StageJob.runWhole(job);
            splits = List.of(
                    new WholeStageSplit(stage.splits(), stage.threads(), machines.masterShuffleBytes(stage.threads())));
        }
        labels.applyTo(job, stage);
        Tuning tuning = new JobTuning(conf, machines, profile).choose(stage);
        tuning.applyTo(job.getConfiguration());
        warnOnce(tuning);
        tuning.decisions().forEach(decision -> decided(ofStage(stage, decision)));

        long startNanos = System.nanoTime();
        JobSetup setup = JobSetup.of(job.getConfiguration(), null).withSettings(stage.marks());
        TaskReports reports = TaskReports.of(stage.plan(), conf);
        JobMonitor monitor = new JobMonitor(job, stage, splits, listener);
        List<TaskSummary> tasks = List.of();
        boolean isAbandoned = false;
        try {
            if (machines.local()) {
                LocalAttempts.watch(job.getConfiguration());
                monitor.runLocally();
            } else {
                if (!stage.inMaster()) {
                    stage.plan().broadcastFiles().forEach(file -> job.addCacheFile(file.uri()));
                }
                TaskClasspath.ship(job, userClasses);
                monitor.runOnCluster(reports);
            }
            tasks = reports.summaries();
            if (tasks.size() != stage.splits().size() + stage.reducers()) {
                throw new MillraceException(
                        ErrorCode.JOB_FAILED,
                        "Job " + job.getJobID() + " succeeded, but not every task's report is in "
                                + stage.plan().folder()
                                + ". The output must be on a file system that all nodes share, such as HDFS.");
            }
            return tasks;
        } catch (JobMonitor.MasterFailedException failure) {
            // The second try takes its place in the record.
            isAbandoned = true;
            throw failure;
        } catch (MillraceException failure) {
            if (failure.code().kind() == ErrorCode.Kind.DATA) {
                // A reducer may have failed on rows that a wrong guess made up.
                ReadChecks.checkBounds(stage, reports.summaries());
            }
            throw failure;
        } finally {
            if (job.getJobID() != null && !isAbandoned) {
                record(new RunRecord.Stage(
                        stage.name(),
                        job.getJobID().toString(),
                        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos),
                        monitor.counters(),
                        tasks.stream().map(TaskSummary::task).toList(),
                        attempts(job, stage, tasks),
                        setup));
            }
        }
    }

    /** Those in containers are read from Hadoop's history file, when someone asks for them. */
    private List<Attempt> attempts(Job job, Stage stage, List<TaskSummary> tasks) {
        if (stage.inMaster()) {
            return tasks.stream().map(task -> task.asAttempt(Map.of())).toList();
        }
        return machines.local() ? LocalAttempts.take(job) : List.of();
    }
}
