package io.millrace.tuning.run;

import io.millrace.core.Decision;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.jspecify.annotations.Nullable;

/** The jobs that a program has submitted, what was decided for them, and the end of it all. Thread-safe. */
final class Submissions {
    private static final Duration KILL_PATIENCE = Duration.ofSeconds(30);
    private static final Duration POLL_PATIENCE = Duration.ofSeconds(3);
    private static final Duration HOLD_AFTER_END = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(20);

    private final Consumer<String> say;
    private final Map<JobID, SubmittedJob> jobs = Collections.synchronizedMap(new LinkedHashMap<>());
    private final List<Decision> decisions = Collections.synchronizedList(new ArrayList<>());
    private final CompletableFuture<MillraceException> refusal = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final Object submitting = new Object();
    private volatile boolean stopped;

    Submissions(Consumer<String> say) {
        this.say = say;
    }

    /** Submits one job at a time, so that none is running unknown when the run is stopped. */
    JobStatus submit(JobID id, TunedJob tuned, ClientProtocol client, Callable<JobStatus> submission) throws Exception {
        synchronized (submitting) {
            if (!stopped) {
                int stage = jobs.size() + 1;
                say.accept(tuned.describe(stage));
                SubmittedJob job = new SubmittedJob(id, tuned, client);
                JobStatus status = submission.call();
                jobs.put(id, job);
                for (Decision decision : tuned.decisions()) {
                    decisions.add(new Decision(
                            "stage-" + stage + "." + decision.setting(), decision.value(), decision.reason()));
                }
                if (!tuned.isLocal()) {
                    say.accept("Stage " + stage + ": " + id.toString().replaceFirst("job", "application") + " "
                            + status.getTrackingUrl());
                }
                return status;
            }
        }
        holdIfStopped();
        throw new IOException("Millrace has stopped this run, and submits no more jobs.");
    }

    void observe(JobID id, @Nullable JobStatus status) throws InterruptedException {
        SubmittedJob job = jobs.get(id);
        if (job != null) {
            boolean wasRunning = job.isRunning();
            job.observe(status);
            if (wasRunning && job.hasFailed() && status != null && ContainerJava.isTooOld(status.getFailureInfo())) {
                say.accept(ContainerJava.ADVICE);
            }
        }
    }

    boolean isRunning(JobID id) {
        SubmittedJob job = jobs.get(id);
        return job != null && job.isRunning();
    }

    void refuse(MillraceException reason) {
        stopped = true;
        refusal.complete(reason);
    }

    CompletableFuture<MillraceException> refusal() {
        return refusal;
    }

    /**
     * Keeps a driver from acting on the end of a job that we killed: one that ignores the result would go on to move or
     * delete files. The hold ends a little after the run, in case the caller is a shutdown hook.
     */
    void holdIfStopped() {
        if (stopped) {
            released.join();
        }
    }

    /** Kills the jobs that are running, and lets no other start. */
    void killAll() {
        stopped = true;
        synchronized (submitting) {
            onRunningJobs(KILL_PATIENCE, job -> {
                job.kill();
                for (job.poll(); job.isRunning(); job.poll()) {
                    LockSupport.parkNanos(PAUSE.toNanos());
                }
            });
        }
        running().forEach(job -> say.accept(job + " could not be killed. Try \"mapred job -kill " + job + "\"."));
    }

    /** Call it once the run is recorded and reported, however long that took. */
    void releaseSoon() {
        released.completeOnTimeout(true, HOLD_AFTER_END.toMillis(), TimeUnit.MILLISECONDS)
                .isDone();
    }

    /** Looks once more at the jobs whose end the program did not wait for. */
    void pollAll() {
        onRunningJobs(POLL_PATIENCE, SubmittedJob::poll);
    }

    List<SubmittedJob> jobs() {
        synchronized (jobs) {
            return List.copyOf(jobs.values());
        }
    }

    List<Decision> decisions() {
        return List.copyOf(decisions);
    }

    private List<SubmittedJob> running() {
        return jobs().stream().filter(SubmittedJob::isRunning).toList();
    }

    /** Hadoop's client retries for minutes when a daemon is away, so each job gets a thread that can be left behind. */
    private void onRunningJobs(Duration patience, JobAction action) {
        List<Callable<SubmittedJob>> calls = new ArrayList<>();
        for (SubmittedJob job : running()) {
            calls.add(() -> {
                action.accept(job);
                return job;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            threads.invokeAll(calls, patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            threads.shutdown();
        }
    }

    private interface JobAction {
        void accept(SubmittedJob job) throws IOException, InterruptedException;
    }
}
