package io.millrace.speculative;

import static java.util.Objects.requireNonNull;

import io.millrace.core.CopyNote;
import io.millrace.core.RunRecord;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptState;
import org.apache.hadoop.mapreduce.v2.api.records.TaskId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskState;
import org.apache.hadoop.mapreduce.v2.api.records.TaskType;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.Task;
import org.apache.hadoop.mapreduce.v2.app.job.TaskAttempt;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptStatusUpdateEvent.TaskAttemptStatus;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskEventType;
import org.apache.hadoop.mapreduce.v2.util.MRBuilderUtils;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;

/**
 * Follows one job in its application master. {@link #observe} is for one scanning thread, and the other methods are for
 * the master's dispatcher.
 */
final class JobWatch {
    private final Job job;
    private final Configuration conf;
    private final Readings readings;
    private final RaceLog races;
    private final Map<TaskAttemptId, Runner> runners = new ConcurrentHashMap<>();
    private final Map<TaskId, Integer> copiesByTask = new ConcurrentHashMap<>();
    private final AtomicIntegerArray queuedByType = new AtomicIntegerArray(TaskType.values().length);
    private final Deque<Runner> succeeded = new ArrayDeque<>();

    @SuppressWarnings("rawtypes") // As the master declares its handler.
    JobWatch(Job job, Configuration conf, EventHandler<Event> events) throws IOException {
        this.job = job;
        this.conf = conf;
        this.readings = new Readings(job, conf);
        this.races = new RaceLog(events);
    }

    void queued(TaskId task, int change) {
        queuedByType.addAndGet(task.getTaskType().ordinal(), change);
    }

    void launched(TaskAttemptId id, long millis) {
        TaskId task = id.getTaskId();
        String node = String.valueOf(job.getTask(task).getAttempt(id).getNodeId());
        RunRecord.Phase type = RunRecord.Phase.valueOf(task.getTaskType().name());
        runners.put(id, Runner.launched(type, task.getId(), id.getId(), node, millis));
    }

    void reported(TaskAttemptStatus status, long millis) {
        runners.computeIfPresent(status.id, (id, runner) -> {
            Reading reading = readings.of(status, millis);
            return reading == null ? runner : runner.after(reading);
        });
        races.closeIfWon(status.id, millis);
    }

    /**
     * Starts a copy, unless the scan has been overtaken. A request for a task that has gone back to being scheduled would
     * fail the job, so the check and the request are one step on the dispatcher's thread.
     */
    @SuppressWarnings("unchecked") // As the master's own dispatcher treats its tasks.
    Optional<CopyNote> start(Copy copy, long nowMillis) {
        TaskId taskId = MRBuilderUtils.newTaskId(
                job.getID(), copy.of().task(), TaskType.valueOf(copy.of().type().name()));
        Task task = job.getTask(taskId);
        TaskAttempt slow = task.getAttempt(
                MRBuilderUtils.newTaskAttemptId(taskId, copy.of().number()));
        if (task.getState() != TaskState.RUNNING || slow.getState() != TaskAttemptState.RUNNING) {
            return Optional.empty();
        }
        ((EventHandler<TaskEvent>) task).handle(new TaskEvent(taskId, TaskEventType.T_ADD_SPEC_ATTEMPT));
        copiesByTask.merge(taskId, 1, Integer::sum);
        int number = task.getAttempts().keySet().stream()
                .mapToInt(TaskAttemptId::getId)
                .max()
                .orElseThrow();
        CopyNote note = copy.note(number, nowMillis);
        races.open(task, note);
        return Optional.of(note);
    }

    Observations observe(long nowMillis) {
        Map<TaskId, List<Runner>> byTask = new HashMap<>();
        runners.forEach((id, runner) -> {
            // Hadoop tells a speculator nothing of an attempt that fails or is killed.
            switch (job.getTask(id.getTaskId()).getAttempt(id).getState()) {
                case SUCCEEDED -> keep(requireNonNull(runners.remove(id)).succeeded());
                case FAILED, KILLED -> runners.remove(id);
                default ->
                    byTask.computeIfAbsent(id.getTaskId(), task -> new ArrayList<>(1))
                            .add(runner);
            }
        });
        List<Observations.Task> running = new ArrayList<>(byTask.size());
        byTask.forEach((id, attempts) -> {
            if (!job.getTask(id).isFinished()) {
                running.add(observe(job.getTask(id), attempts));
            }
        });
        return new Observations(
                nowMillis,
                running,
                List.copyOf(succeeded),
                side(TaskType.MAP, MRJobConfig.MAP_SPECULATIVE, job.getTotalMaps(), job.getCompletedMaps()),
                side(
                        TaskType.REDUCE,
                        MRJobConfig.REDUCE_SPECULATIVE,
                        job.getTotalReduces(),
                        job.getCompletedReduces()));
    }

    private Observations.Task observe(Task task, List<Runner> attempts) {
        attempts.sort(Comparator.comparingInt(Runner::number));
        int unfinished = 0;
        boolean committing = false;
        for (TaskAttempt attempt : task.getAttempts().values()) {
            TaskAttemptState state = attempt.getState();
            committing |= state == TaskAttemptState.COMMIT_PENDING;
            unfinished += switch (state) {
                case SUCCEEDED, FAILED, KILLED -> 0;
                default -> 1;
            };
        }
        return new Observations.Task(
                attempts,
                Math.max(0, unfinished - attempts.size()),
                copiesByTask.getOrDefault(task.getID(), 0),
                committing);
    }

    private void keep(Runner runner) {
        if (succeeded.size() == Observations.SUCCEEDED_KEPT) {
            succeeded.removeFirst();
        }
        succeeded.addLast(runner);
    }

    private Observations.Side side(TaskType type, String switchKey, int tasks, int finished) {
        return new Observations.Side(
                conf.getBoolean(switchKey, false), tasks, finished, queuedByType.get(type.ordinal()));
    }
}
