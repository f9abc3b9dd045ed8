package io.millrace.jobs;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.cluster.ResourceManager;
import io.millrace.jobs.internal.LocalStage;
import io.millrace.jobs.internal.MapSplit;
import io.millrace.jobs.internal.StageJob;
import io.millrace.jobs.internal.TaskReports;
import io.millrace.jobs.lower.Stage;
import io.millrace.tuning.run.ContainerJava;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** Submits one job and waits for it. However the wait ends, the job is no longer running afterwards. */
final class JobMonitor {
    private static final long LOCAL_POLL_MILLIS = 5;
    private static final long CLUSTER_POLL_MILLIS = 100;
    private static final int POLLS_PER_FAILURE_CHECK = 10;

    private static final long MASTER_PATIENCE_SECONDS = 10;

    private static final Pattern FAILED_TASK = Pattern.compile("Task failed (task_\\w+)");

    private final Job job;
    private final Stage stage;
    private final List<? extends MapSplit> splits;
    private final RunListener listener;
    private final Map<String, Long> counters = new TreeMap<>();
    private double reportedProgress = -1;
    private boolean hasMaster;

    /** The stage was to run within its application master, and may do better in containers. Its job has ended. */
    static final class MasterFailedException extends IOException {
        private static final long serialVersionUID = 1;

        MasterFailedException(String reason) {
            super(reason);
        }
    }

    JobMonitor(Job job, Stage stage, List<? extends MapSplit> splits, RunListener listener) {
        this.splits = splits;
        this.job = job;
        this.stage = stage;
        this.listener = listener;
    }

    /** The counters of a job that succeeded. */
    Map<String, Long> counters() {
        return counters;
    }

    void runLocally() throws IOException {
        Closeable folders = ScratchFolder.forLocalRunner(
                job.getConfiguration(), stage.plan().id());
        try (folders;
                LocalStage local = LocalStage.open(stage.plan())) {
            submit();
            try {
                listener.stageStarted(stage.name(), null, null);
                while (!poll().isJobComplete()) {
                    pause(LOCAL_POLL_MILLIS);
                }
            } catch (IOException | RuntimeException failure) {
                local.stop(MillraceException.from(failure));
                awaitStoppedTasks();
            }
            local.checkRunning();
            conclude(poll(), null);
        }
    }

    void runOnCluster(TaskReports reports) throws IOException {
        try {
            submit();
        } catch (IOException failure) {
            if (stage.inMaster() && failure.getCause() instanceof YarnException refusal && wasRefused()) {
                throw new MasterFailedException(
                        "YARN refused the application master: " + firstLine(refusal.getMessage()));
            }
            throw failure;
        }
        long waitingSinceNanos = System.nanoTime();
        boolean ended = false;
        try {
            listener.stageStarted(stage.name(), applicationId(), job.getTrackingURL());
            Set<String> seenAttempts = new HashSet<>();
            MillraceException lastFailure = null;
            for (int polls = 1; ; polls++) {
                JobStatus status = poll();
                ended = status.isJobComplete();
                if (status.getState() != JobStatus.State.SUCCEEDED && (ended || polls % POLLS_PER_FAILURE_CHECK == 0)) {
                    for (MillraceException failure : reports.newFailures(seenAttempts)) {
                        if (failure.code().kind() == ErrorCode.Kind.DATA
                                || failure.code().kind() == ErrorCode.Kind.USAGE) {
                            // Another attempt would read the same rows, and fail alike.
                            throw failure;
                        }
                        lastFailure = failure;
                    }
                }
                if (ended) {
                    conclude(status, lastFailure);
                    return;
                }
                if (hasMaster || !stage.inMaster()) {
                    waitingSinceNanos = System.nanoTime();
                } else if (System.nanoTime() - waitingSinceNanos > TimeUnit.SECONDS.toNanos(MASTER_PATIENCE_SECONDS)) {
                    checkMasterHasContainer();
                    waitingSinceNanos = System.nanoTime();
                }
                pause(CLUSTER_POLL_MILLIS);
            }
        } catch (IOException | RuntimeException failure) {
            try {
                if (!ended) {
                    new Shield().close(this::kill);
                }
            } catch (IOException unkilled) {
                if (failure instanceof MasterFailedException) {
                    // A second job must not share its folders with one that may still start.
                    throw unkilled;
                }
                failure.addSuppressed(unkilled);
            }
            JobRunner.checkInterrupt();
            throw failure;
        } finally {
            job.close();
        }
    }

    /** Queues keep a small share for masters. Beside a scheduler's launcher, a large one might wait for ever. */
    private void checkMasterHasContainer() throws IOException {
        if (application()
                .filter(report -> report.getYarnApplicationState() == YarnApplicationState.ACCEPTED
                        && report.getApplicationResourceUsageReport().getNumUsedContainers() <= 0)
                .isPresent()) {
            throw new MasterFailedException("YARN found no room for the application master of " + job.getJobID()
                    + " within " + MASTER_PATIENCE_SECONDS + " s");
        }
    }

    /** Submitting can also fail after YARN has taken the job. */
    private boolean wasRefused() throws IOException {
        return job.getJobID() != null
                && application()
                        .map(report -> report.getYarnApplicationState() == YarnApplicationState.FAILED)
                        .orElse(true);
    }

    private Optional<ApplicationReport> application() throws IOException {
        try (YarnClient yarn = ResourceManager.connect(job.getConfiguration())) {
            return Optional.of(yarn.getApplicationReport(ApplicationId.fromString(applicationId())));
        } catch (ApplicationNotFoundException unknown) {
            return Optional.empty();
        } catch (YarnException refused) {
            throw new IOException("YARN does not report on " + applicationId(), refused);
        }
    }

    private String applicationId() {
        return job.getJobID().toString().replaceFirst("job", "application");
    }

    private static String firstLine(@Nullable String text) {
        return String.valueOf(text).lines().findFirst().orElse("");
    }

    private void kill() throws IOException {
        job.killJob();
        if (!hasMaster) {
            // An application master removes these files as it ends, and this job has none.
            Path submitted = new Path(job.getConfiguration().get(MRJobConfig.MAPREDUCE_JOB_DIR));
            submitted.getFileSystem(job.getConfiguration()).delete(submitted, true);
        }
    }

    /** Submitting is not interrupted, or a job could be running whose id we never learned. */
    private void submit() throws IOException {
        new Shield().finish(() -> {
            StageJob.submit(job, splits);
            return job;
        });
    }

    private JobStatus poll() throws IOException {
        JobRunner.checkInterrupt();
        try {
            JobStatus status = job.getStatus();
            hasMaster = status.getState() != JobStatus.State.PREP;
            double progress = job.getNumReduceTasks() == 0
                    ? status.getMapProgress()
                    : (status.getMapProgress() + status.getReduceProgress()) / 2;
            if (progress > reportedProgress) {
                reportedProgress = progress;
                listener.progress(stage.name(), progress);
            }
            return status;
        } catch (InterruptedException interrupted) {
            throw MillraceException.interrupted();
        }
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            throw MillraceException.interrupted();
        }
    }

    private void awaitStoppedTasks() throws IOException {
        while (!job.isComplete()) {
            Thread.interrupted();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(LOCAL_POLL_MILLIS));
        }
    }

    private void conclude(JobStatus status, @Nullable MillraceException taskFailure) throws IOException {
        if (status.getState() == JobStatus.State.SUCCEEDED) {
            listener.progress(stage.name(), 1);
            readCounters();
            return;
        }
        if (stage.inMaster()
                && status.getState() == JobStatus.State.FAILED
                && !ContainerJava.isTooOld(status.getFailureInfo())) {
            // Hadoop gives a task in the master a single attempt.
            throw new MasterFailedException(job.getJobID() + " failed in its application master: "
                    + firstLine(taskFailure == null ? status.getFailureInfo() : taskFailure.detail()));
        }
        if (taskFailure != null && status.getState() == JobStatus.State.FAILED) {
            throw taskFailure;
        }
        String diagnostics = failedTaskDiagnostics(status).orElse(status.getFailureInfo());
        if (ContainerJava.isTooOld(diagnostics)) {
            throw new MillraceException(ErrorCode.JOB_FAILED, ContainerJava.ADVICE);
        }
        String why = diagnostics
                .lines()
                .findFirst()
                .filter(line -> !line.equals("NA"))
                .map(line -> ": " + line)
                .orElse("");
        throw new MillraceException(
                ErrorCode.JOB_FAILED,
                "Job " + job.getJobID() + (status.getState() == JobStatus.State.KILLED ? " was killed" : " failed")
                        + why + ". See its logs in YARN, or for a local run use --verbose.");
    }

    /** A task that finds its file system full cannot leave a report there. */
    private Optional<String> failedTaskDiagnostics(JobStatus status) throws IOException {
        Matcher task = FAILED_TASK.matcher(status.getFailureInfo());
        if (!task.find()) {
            return Optional.empty();
        }
        try {
            return Stream.of(job.getTaskDiagnostics(new TaskAttemptID(TaskID.forName(task.group(1)), 0)))
                    .reduce((first, second) -> first + "\n" + second);
        } catch (InterruptedException interrupted) {
            throw MillraceException.interrupted();
        } catch (IOException | RuntimeException gone) {
            return Optional.empty();
        }
    }

    /** Without a history server, a finished job's counters may be gone. */
    private void readCounters() throws IOException {
        Counters all = job.getCounters();
        if (all != null) {
            for (CounterGroup group : all) {
                for (Counter counter : group) {
                    // A stage in its master counts its own shuffle, beside Hadoop's zeros of the same names.
                    counters.merge(counter.getName(), counter.getValue(), Long::sum);
                }
            }
        }
    }
}
