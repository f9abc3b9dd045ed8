package io.millrace.tuning.run;

import io.millrace.core.Attempt;
import io.millrace.core.CounterNames;
import io.millrace.core.RunRecord;
import java.lang.reflect.Field;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;
import org.jspecify.annotations.Nullable;

/**
 * The attempts of a job under the local runner, which has no task reports and writes no history. Times come from the
 * plug-in with which a task measures its process, and counters from the runner's own fields.
 */
public final class LocalAttempts {
    private static final Map<String, Queue<Timer>> TIMERS_BY_JOB = new ConcurrentHashMap<>();

    private LocalAttempts() {}

    /** Has a local job's tasks timed. They are remembered until {@code take} is called for the job. */
    public static void watch(Configuration job) {
        if (job.get(MRConfig.RESOURCE_CALCULATOR_PROCESS_TREE) == null) {
            job.set(MRConfig.RESOURCE_CALCULATOR_PROCESS_TREE, Timer.class.getName());
        }
    }

    /** Empty for a job that was not watched. */
    public static List<Attempt> take(Job job) {
        return take(job.getJobID(), field(job.getCluster(), "client"));
    }

    static List<Attempt> take(JobID id, @Nullable Object client) {
        Queue<Timer> timers = TIMERS_BY_JOB.remove(id.toString());
        if (timers == null) {
            return List.of();
        }
        Object job = field(client, "jobs") instanceof Map<?, ?> jobs
                ? jobs.get(org.apache.hadoop.mapred.JobID.downgrade(id))
                : null;
        return timers.stream()
                .map(timer -> timer.attempt(job))
                .sorted(Comparator.comparing(Attempt::type).thenComparingInt(Attempt::task))
                .toList();
    }

    /** Null if this release of Hadoop has no such field: the record then goes without the counters. */
    private static @Nullable Object field(@Nullable Object owner, String name) {
        if (owner == null) {
            return null;
        }
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field.get(owner);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    /**
     * Hadoop makes one as a task starts, and updates it at once. While the task runs, its reporter's thread updates it;
     * the task's own thread does so again only when its work is done.
     */
    public static final class Timer extends ResourceCalculatorProcessTree {
        private final Thread taskThread = Thread.currentThread();
        private final long startMillis = System.currentTimeMillis();
        private volatile long lastSeenMillis = startMillis;
        private volatile TaskAttemptID id = new TaskAttemptID();
        private final AtomicInteger ownUpdates = new AtomicInteger();

        public Timer(@Nullable String processId) {
            super(processId);
        }

        @Override
        public void initialize() {
            id = TaskAttemptID.forName(getConf().get(MRJobConfig.TASK_ATTEMPT_ID));
            // A job may have many tasks, and each has a configuration of its own.
            setConf(null);
            TIMERS_BY_JOB
                    .computeIfAbsent(id.getJobID().toString(), job -> new ConcurrentLinkedQueue<>())
                    .add(this);
        }

        @Override
        public void updateProcessTree() {
            lastSeenMillis = System.currentTimeMillis();
            if (Thread.currentThread().equals(taskThread)) {
                ownUpdates.incrementAndGet();
            }
        }

        @Override
        public String getProcessTreeDump() {
            return "";
        }

        @Override
        public boolean checkPidPgrpidForMatch() {
            return true;
        }

        private Attempt attempt(@Nullable Object job) {
            boolean map = id.getTaskType() == TaskType.MAP;
            int task = id.getTaskID().getId();
            // The runner keeps maps' counters in the order in which they started.
            int slot = map && field(job, "mapIds") instanceof List<?> started
                    ? started.indexOf(org.apache.hadoop.mapred.TaskAttemptID.downgrade(id))
                    : task;
            Map<String, Long> counters = new HashMap<>();
            if (field(job, map ? "mapCounters" : "reduceCounters") instanceof Counters[] all
                    && slot >= 0
                    && slot < all.length) {
                counters.putAll(CounterNames.flatten(new org.apache.hadoop.mapreduce.Counters(all[slot])));
            }
            return new Attempt(
                    map ? RunRecord.Phase.MAP : RunRecord.Phase.REDUCE,
                    task,
                    id.getId(),
                    ownUpdates.get() > 1 ? RunRecord.Status.SUCCEEDED : RunRecord.Status.FAILED,
                    false,
                    "",
                    startMillis,
                    0,
                    0,
                    lastSeenMillis,
                    counters,
                    null);
        }
    }
}
