package org.example;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.api.records.Phase;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptState;
import org.apache.hadoop.mapreduce.v2.api.records.TaskType;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.Task;
import org.apache.hadoop.mapreduce.v2.app.job.TaskAttempt;
import org.apache.hadoop.mapreduce.v2.app.job.event.JobCounterUpdateEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptKillEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptStatusUpdateEvent.TaskAttemptStatus;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskEventType;
import org.apache.hadoop.mapreduce.v2.app.speculate.Speculator;
import org.apache.hadoop.mapreduce.v2.app.speculate.SpeculatorEvent;

/**
 * A speculator that copies every task as it starts. Once one reducer has fetched its input, it has the largest map run
 * again and the other reducers start over, so that they get that map's rows from another attempt.
 */
public final class Disturber implements Speculator {
    public enum Count {
        MAPS_RUN_AGAIN,
        REDUCERS_STARTED_OVER
    }

    private final AppContext context;
    private boolean disturbed;

    public Disturber(Configuration conf, AppContext context) {
        this.context = context;
    }

    @Override
    public void handle(SpeculatorEvent event) {
        if (event.getType() == EventType.ATTEMPT_START
                && event.getReportedStatus().id.getId() == 0) {
            context.getEventHandler().handle(new TaskEvent(event.getTaskID(), TaskEventType.T_ADD_SPEC_ATTEMPT));
        } else if (event.getType() == EventType.ATTEMPT_STATUS_UPDATE) {
            handleAttempt(event.getReportedStatus());
        }
    }

    @Override
    public void handleAttempt(TaskAttemptStatus status) {
        TaskAttemptId first = status.id;
        if (disturbed
                || first.getTaskId().getTaskType() != TaskType.REDUCE
                || (status.phase != Phase.SORT && status.phase != Phase.REDUCE)) {
            return;
        }
        disturbed = true;
        Job job = context.getJob(first.getTaskId().getJobId());
        for (Task task : job.getTasks().values()) {
            for (TaskAttempt attempt : task.getAttempts().values()) {
                if (task.getType() == TaskType.MAP) {
                    if (task.getID().getId() == 0 && attempt.getState() == TaskAttemptState.SUCCEEDED) {
                        kill(job, attempt, Count.MAPS_RUN_AGAIN);
                    }
                } else if (!task.getID().equals(first.getTaskId()) && attempt.getState() == TaskAttemptState.RUNNING) {
                    kill(job, attempt, Count.REDUCERS_STARTED_OVER);
                }
            }
        }
    }

    private void kill(Job job, TaskAttempt attempt, Count count) {
        context.getEventHandler().handle(new TaskAttemptKillEvent(attempt.getID(), "Killed by the test"));
        JobCounterUpdateEvent update = new JobCounterUpdateEvent(job.getID());
        update.addCounterUpdate(count, 1);
        context.getEventHandler().handle(update);
    }
}
