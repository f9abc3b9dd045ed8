package io.millrace.speculative;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.api.records.JobId;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptStatusUpdateEvent.TaskAttemptStatus;
import org.apache.hadoop.mapreduce.v2.app.speculate.Speculator;
import org.apache.hadoop.mapreduce.v2.app.speculate.SpeculatorEvent;
import org.apache.hadoop.service.AbstractService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies attempts that do less work a second than their peers, and leaves alone those that merely have more input. Name it
 * in {@code yarn.app.mapreduce.am.job.speculator.class}.
 *
 * <p>Whatever goes wrong in it is logged, and the job carries on without further copies.
 */
public final class SizeAwareSpeculator extends AbstractService implements Speculator {
    private static final Logger LOG = LoggerFactory.getLogger(SizeAwareSpeculator.class);
    private static final long LEAST_SCAN_MILLIS = 100;

    private final Configuration conf;
    private final AppContext context;
    private final ScheduledExecutorService scanner = Executors.newSingleThreadScheduledExecutor(scan -> {
        Thread thread = new Thread(scan, "millrace-speculator");
        thread.setDaemon(true);
        return thread;
    });

    /** A scan must see the copies of the one before, or it would ask for them again. */
    private final AtomicBoolean awaitsDispatcher = new AtomicBoolean();

    /** Null before the job exists, and after a fault. */
    private volatile @Nullable JobWatch watch;

    /** Takes a scan's result to the dispatcher's thread, which hands any event without a task back to us. */
    private static final class Decided extends SpeculatorEvent {
        final List<Copy> copies;

        Decided(JobId job, long millis, List<Copy> copies) {
            super(job, millis);
            this.copies = copies;
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    /** The application master calls this. */
    public SizeAwareSpeculator(Configuration conf, AppContext context) {
        super(SizeAwareSpeculator.class.getName());
        this.conf = conf;
        this.context = context;
    }

    @Override
    public void handle(SpeculatorEvent event) {
        guarded(() -> {
            JobWatch job = watch;
            if (event instanceof Decided decided) {
                startCopies(decided);
            } else if (event.getType() == EventType.JOB_CREATE) {
                beginWatching(event.getJobID());
            } else if (job != null) {
                pass(event, job);
            }
        });
    }

    @Override
    public void handleAttempt(TaskAttemptStatus status) {
        guarded(() -> handle(new SpeculatorEvent(status, context.getClock().getTime())));
    }

    @Override
    protected void serviceStop() throws Exception {
        scanner.shutdownNow();
        super.serviceStop();
    }

    private static void pass(SpeculatorEvent event, JobWatch job) {
        switch (event.getType()) {
            case ATTEMPT_START -> job.launched(event.getReportedStatus().id, event.getTimestamp());
            case ATTEMPT_STATUS_UPDATE -> job.reported(event.getReportedStatus(), event.getTimestamp());
            case TASK_CONTAINER_NEED_UPDATE -> job.queued(event.getTaskID(), event.containersNeededChange());
            case JOB_CREATE -> {}
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A scan lets nothing escape.
    private void beginWatching(JobId id) throws IOException {
        CopyRules rules = CopyRules.of(conf);
        if (rules.reportSeconds() <= 0) {
            LOG.warn("Tasks never report, so none is copied. Set {}.", MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL);
            return;
        }
        JobWatch job = new JobWatch(context.getJob(id), conf, context.getEventHandler());
        watch = job;
        long millis = Math.max(
                LEAST_SCAN_MILLIS,
                conf.getLong(
                        MRJobConfig.SPECULATIVE_RETRY_AFTER_NO_SPECULATE,
                        MRJobConfig.DEFAULT_SPECULATIVE_RETRY_AFTER_NO_SPECULATE));
        scanner.scheduleWithFixedDelay(
                () -> guarded(() -> scan(id, job, rules)), millis, millis, TimeUnit.MILLISECONDS);
        LOG.info("Watching {} by {}", id, rules);
    }

    private void scan(JobId id, JobWatch job, CopyRules rules) {
        if (awaitsDispatcher.get()) {
            return;
        }
        long now = context.getClock().getTime();
        List<Copy> copies = CopyPolicy.decide(job.observe(now), rules);
        if (!copies.isEmpty()) {
            awaitsDispatcher.set(true);
            context.getEventHandler().handle(new Decided(id, now, copies));
        }
    }

    private void startCopies(Decided decided) {
        JobWatch job = watch;
        if (job != null) {
            for (Copy copy : decided.copies) {
                job.start(copy, decided.getTimestamp())
                        .ifPresent(note -> LOG.info(
                                "{} {}: {}", copy.of().type(), copy.of().task(), note.line()));
            }
        }
        awaitsDispatcher.set(false);
    }

    /** Anything thrown on the dispatcher's thread, an error too, would end the application master. */
    private void guarded(Step step) {
        try {
            step.run();
        } catch (Throwable fault) {
            watch = null;
            scanner.shutdown();
            LOG.error("The speculator failed. The job goes on without further copies.", fault);
        }
    }
}
