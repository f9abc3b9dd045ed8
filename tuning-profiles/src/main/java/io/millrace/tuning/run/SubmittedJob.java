package io.millrace.tuning.run;

import io.millrace.core.Attempt;
import io.millrace.core.CounterNames;
import io.millrace.core.JobSetup;
import io.millrace.core.RunRecord;
import io.millrace.core.Secrets;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** One of the program's jobs, from its submission to its record. Thread-safe. */
final class SubmittedJob {
    private final JobID id;
    private final String name;
    private final JobSetup setup;
    private final Secrets secrets;
    private final ClientProtocol client;
    private final UserGroupInformation user = UserGroupInformation.getCurrentUser();
    private final long startNanos = System.nanoTime();
    private final AtomicBoolean seenEnding = new AtomicBoolean();
    private volatile JobStatus.State state = JobStatus.State.RUNNING;
    private volatile RunRecord.@Nullable Stage recorded;

    SubmittedJob(JobID id, TunedJob tuned, ClientProtocol client) throws IOException {
        this.id = id;
        this.name = tuned.name();
        this.setup = tuned.setup().get();
        this.secrets = tuned.secrets();
        this.client = client;
    }

    /** Those of the job's configuration, which the program's errors may quote. */
    Secrets secrets() {
        return secrets;
    }

    boolean isRunning() {
        return recorded == null;
    }

    boolean hasFailed() {
        return state == JobStatus.State.FAILED || state == JobStatus.State.KILLED;
    }

    /** Takes the figures as soon as the job has ended: without a history server they are gone seconds later. */
    void observe(@Nullable JobStatus status) throws InterruptedException {
        if (status == null || !status.isJobComplete() || seenEnding.getAndSet(true)) {
            return;
        }
        state = status.getState();
        long millis = millis();
        Map<String, Long> counters = new HashMap<>();
        List<RunRecord.Task> tasks = new ArrayList<>();
        List<Attempt> attempts = LocalAttempts.take(id, client);
        attempts.stream()
                .filter(attempt -> attempt.status() == RunRecord.Status.SUCCEEDED)
                .forEach(attempt -> tasks.add(attempt.asTask()));
        try {
            counters.putAll(CounterNames.flatten(client.getJobCounters(id)));
            addTasks(tasks, RunRecord.Phase.MAP, TaskCounter.MAP_INPUT_RECORDS, TaskCounter.MAP_OUTPUT_RECORDS);
            addTasks(
                    tasks, RunRecord.Phase.REDUCE, TaskCounter.REDUCE_INPUT_RECORDS, TaskCounter.REDUCE_OUTPUT_RECORDS);
        } catch (IOException | RuntimeException gone) {
            // The record goes without them. The program did not ask, and must not fail for it.
        } finally {
            recorded = new RunRecord.Stage(name, id.toString(), millis, counters, tasks, attempts, setup);
        }
    }

    /** Asks how the job is doing, for a program that did not. */
    void poll() throws IOException, InterruptedException {
        user.doAs((PrivilegedExceptionAction<@Nullable Void>) () -> {
            observe(client.getJobStatus(id));
            return null;
        });
    }

    void kill() throws IOException, InterruptedException {
        user.doAs((PrivilegedExceptionAction<@Nullable Void>) () -> {
            client.killJob(id);
            return null;
        });
    }

    RunRecord.Stage stage() {
        RunRecord.Stage stage = recorded;
        return stage != null
                ? stage
                : new RunRecord.Stage(name, id.toString(), millis(), Map.of(), List.of(), List.of(), setup);
    }

    private long millis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    private void addTasks(List<RunRecord.Task> tasks, RunRecord.Phase phase, TaskCounter in, TaskCounter out)
            throws IOException, InterruptedException {
        for (TaskReport report : client.getTaskReports(id, TaskType.valueOf(phase.name()))) {
            if (report.getFinishTime() > 0) {
                tasks.add(new RunRecord.Task(
                        phase,
                        report.getTaskID().getId(),
                        report.getTaskCounters().findCounter(in).getValue(),
                        report.getTaskCounters().findCounter(out).getValue(),
                        report.getFinishTime() - report.getStartTime()));
            }
        }
    }

    @Override
    public String toString() {
        return id.toString();
    }
}
