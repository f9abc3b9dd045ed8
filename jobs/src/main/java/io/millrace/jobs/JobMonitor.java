package io.millrace.jobs;

import static java.util.Objects.requireNonNull;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.internal.LocalStage;
import io.millrace.jobs.internal.StageJob;
import io.millrace.jobs.internal.TaskReports;
import io.millrace.jobs.lower.Stage;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.jspecify.annotations.Nullable;

/** Submits one job and waits for it. However the wait ends, the job is no longer running afterwards. */
final class JobMonitor {
    private static final long LOCAL_POLL_MILLIS = 5;
    private static final long CLUSTER_POLL_MILLIS = 200;
    private static final int POLLS_PER_FAILURE_CHECK = 5;

    private final Job job;
    private final Stage stage;
    private final RunListener listener;
    private final Map<String, Long> counters = new TreeMap<>();
    private double reportedProgress = -1;

    JobMonitor(Job job, Stage stage, RunListener listener) {
        this.job = job;
        this.stage = stage;
        this.listener = listener;
    }

    /** The counters of a job that succeeded. */
    Map<String, Long> counters() {
        return counters;
    }

    void runLocally() throws IOException {
        Configuration conf = job.getConfiguration();
        try (ScratchFolder scratch = ScratchFolder.local(conf, stage.plan().id());
                LocalStage local = LocalStage.open(stage.plan())) {
            // The runner's own folders are readable by all, and it leaves some behind.
            conf.set(
                    "mapreduce.jobtracker.staging.root.dir",
                    scratch.path().toUri().getPath() + "/staging");
            if (conf.getRaw(MRConfig.LOCAL_DIR).startsWith("${hadoop.tmp.dir}")) {
                conf.set(MRConfig.LOCAL_DIR, scratch.path().toUri().getPath() + "/local");
            }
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
        submit();
        boolean ended = false;
        try {
            listener.stageStarted(
                    stage.name(), job.getJobID().toString().replaceFirst("job", "application"), job.getTrackingURL());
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
                pause(CLUSTER_POLL_MILLIS);
            }
        } catch (IOException | RuntimeException failure) {
            boolean interrupted = Thread.interrupted();
            try {
                if (!ended) {
                    job.killJob();
                }
            } catch (IOException unkilled) {
                failure.addSuppressed(unkilled);
            }
            if (interrupted) {
                throw JobRunner.interrupted();
            }
            throw failure;
        } finally {
            job.close();
        }
    }

    /** Submitting is not interrupted, or a job could be running whose id we never learned. */
    private void submit() throws IOException {
        CompletableFuture<@Nullable Void> submitted = new CompletableFuture<>();
        Thread thread = new Thread(
                () -> {
                    try {
                        StageJob.submit(job, stage.splits());
                        submitted.complete(null);
                    } catch (IOException | InterruptedException | RuntimeException | Error failure) {
                        submitted.completeExceptionally(failure);
                    }
                },
                "millrace-submit");
        thread.start();
        try {
            submitted.join();
        } catch (CompletionException failure) {
            throw MillraceException.from(requireNonNull(failure.getCause()));
        }
    }

    private JobStatus poll() throws IOException {
        JobRunner.checkInterrupt();
        try {
            JobStatus status = job.getStatus();
            double progress = stage.plan().shuffle() == null
                    ? status.getMapProgress()
                    : (status.getMapProgress() + status.getReduceProgress()) / 2;
            if (progress > reportedProgress) {
                reportedProgress = progress;
                listener.progress(stage.name(), progress);
            }
            return status;
        } catch (InterruptedException interrupted) {
            throw JobRunner.interrupted();
        }
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            throw JobRunner.interrupted();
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
        if (taskFailure != null && status.getState() == JobStatus.State.FAILED) {
            throw taskFailure;
        }
        String why = status.getFailureInfo()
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

    /** Without a history server, a finished job's counters may be gone. */
    private void readCounters() throws IOException {
        Counters all = job.getCounters();
        if (all != null) {
            for (CounterGroup group : all) {
                for (Counter counter : group) {
                    counters.put(counter.getName(), counter.getValue());
                }
            }
        }
    }
}
