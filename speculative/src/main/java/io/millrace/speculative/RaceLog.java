package io.millrace.speculative;

import io.millrace.core.CopyNote;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryEvent;
import org.apache.hadoop.mapreduce.jobhistory.TaskAttemptUnsuccessfulCompletionEvent;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptState;
import org.apache.hadoop.mapreduce.v2.api.records.TaskId;
import org.apache.hadoop.mapreduce.v2.app.job.Task;
import org.apache.hadoop.mapreduce.v2.app.job.TaskAttempt;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptDiagnosticsUpdateEvent;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;

/** Gets the reason for each copy into the job's history. It is for the master's dispatcher alone. */
@SuppressWarnings("rawtypes") // As the master declares its handler.
final class RaceLog {
    private final EventHandler<Event> events;
    private final Map<TaskId, Task> racing = new HashMap<>();

    RaceLog(EventHandler<Event> events) {
        this.events = events;
    }

    /** Every rival gets the note, since Hadoop keeps no diagnostics of the one that wins. */
    void open(Task task, CopyNote note) {
        racing.put(task.getID(), task);
        for (TaskAttempt attempt : task.getAttempts().values()) {
            if (!attempt.isFinished()) {
                events.handle(new TaskAttemptDiagnosticsUpdateEvent(attempt.getID(), note.line()));
            }
        }
    }

    /**
     * Records the losers as killed. Hadoop does so only once it has cleaned up after them, and a job that waited for this
     * task alone may have closed its history by then.
     */
    void closeIfWon(TaskAttemptId reporter, long millis) {
        Task task = racing.get(reporter.getTaskId());
        if (task == null || task.getAttempt(reporter).getState() != TaskAttemptState.SUCCEEDED) {
            return;
        }
        racing.remove(task.getID());
        for (TaskAttempt attempt : task.getAttempts().values()) {
            if (attempt.getLaunchTime() > 0 && attempt.getFinishTime() == 0) {
                events.handle(new JobHistoryEvent(task.getID().getJobId(), killed(attempt, millis)));
            }
        }
    }

    private static TaskAttemptUnsuccessfulCompletionEvent killed(TaskAttempt loser, long millis) {
        TaskAttemptID id = TypeConverter.fromYarn(loser.getID());
        return new TaskAttemptUnsuccessfulCompletionEvent(
                id,
                id.getTaskType(),
                TaskAttemptState.KILLED.name(),
                millis,
                loser.getNodeId().getHost(),
                loser.getNodeId().getPort(),
                Objects.requireNonNullElse(loser.getNodeRackName(), "UNKNOWN"),
                String.join("\n", loser.getDiagnostics()),
                loser.getCounters(),
                null,
                loser.getLaunchTime());
    }
}
