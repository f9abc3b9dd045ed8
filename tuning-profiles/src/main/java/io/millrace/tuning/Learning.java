package io.millrace.tuning;

import io.millrace.core.ByteSize;
import io.millrace.core.RunRecord;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Looks up a job's earlier run, and sizes the containers by that, and if the profile allows it the reducers. */
final class Learning {
    static final String RESIZE = "resize";

    private static final long REDUCER_BYTES = ByteSize.GIB;
    private static final long LOCAL_REDUCER_BYTES = 8 * ByteSize.MIB;
    private static final long MOST_REDUCERS = 2000;
    /** Some jobs collect garbage all the time, whatever their heap. */
    private static final int MOST_GROWTH = 4;

    private final Profile profile;
    private final Choices choices;
    private final JobConf conf;
    private final Forecast forecast;

    private Learning(Profile profile, Choices choices, Forecast forecast) {
        this.profile = profile;
        this.choices = choices;
        this.conf = choices.conf();
        this.forecast = forecast;
    }

    /** The facts of the job once it is resized, with what it may expect. */
    static JobFacts learn(Profile profile, Choices choices, JobFacts job, EarlierRuns runs) {
        boolean resizes = resizes(profile);
        if (!resizes && !((job.sorts() || !job.local()) && profile.isAuto(ProfileKey.LEARNING))) {
            return job;
        }
        Optional<Forecast> found = job.input().flatMap(input -> Forecast.of(runs, choices.conf(), input));
        if (found.isEmpty()) {
            return job;
        }
        Forecast forecast = found.get();
        choices.note(
                EarlierRuns.DECISION,
                forecast.runId(),
                "the same job ran before, on %s; scaled to today's %s, expect %s of map output"
                        .formatted(
                                ByteSize.format(forecast.inputBytesThen()),
                                forecast.input(),
                                ByteSize.format(forecast.shuffleBytes())));
        Learning learning = new Learning(profile, choices, forecast);
        if (resizes) {
            learning.resize(job);
        } else if (!job.local()) {
            learning.growContainers();
        }
        return JobFacts.of(choices.conf(), job.input(), found);
    }

    static boolean resizes(Profile profile) {
        return profile.value(ProfileKey.LEARNING).equals(Optional.of(RESIZE));
    }

    /** The largest container that may be chosen for these tasks, or 0. A given heap would not follow its container. */
    static long mostContainerMegabytes(Profile profile, JobConf conf, TaskKeys task) {
        return profile.isAuto(task.container) && task.heapKeyIn(conf).equals(task.containerKey)
                ? conf.getLong("yarn.scheduler.maximum-allocation-mb", 8192)
                : 0;
    }

    /** A smaller container could fail a job whose data has changed, so that is left to {@code resize}. */
    private void growContainers() {
        for (TaskKeys task : TaskKeys.values()) {
            RunRecord.Phase phase = RunRecord.Phase.valueOf(task.name());
            long usual = conf.getMemoryRequired(task.type);
            long needed = forecast.containerMegabytes(phase, 1).orElse(0);
            if (Math.min(needed, mostContainerMegabytes(profile, conf, task)) > usual) {
                // Trimming what was just enough would bring the pressure back every other run.
                long kept = Math.max(needed, forecast.setup().containerMegabytes(phase));
                container(task, Math.min(kept, MOST_GROWTH * usual));
            }
        }
    }

    private void resize(JobFacts job) {
        if (job.sorts() && profile.isAuto(ProfileKey.REDUCERS)) {
            long most = job.local() ? conf.getInt("mapreduce.local.reduce.tasks.maximum", 1) : MOST_REDUCERS;
            long wanted = forecast.shuffleBytes() / (job.local() ? LOCAL_REDUCER_BYTES : REDUCER_BYTES) + 1;
            choices.choose(MRJobConfig.NUM_REDUCES, Math.max(1, Math.min(most, wanted)), "for " + forecast);
        }
        if (job.local()) {
            return;
        }
        long forBuffer = job.sorts()
                ? Footprint.containerFor(Math.min(Footprint.MOST_BUFFER_MB, forecast.bufferMegabytes()))
                : 0;
        long forOwnBuffer = job.sorts() ? Footprint.containerFor(MemoryChecks.bufferBytes(conf) / ByteSize.MIB) : 0;
        forecast.containerMegabytes(RunRecord.Phase.MAP, 1)
                .ifPresent(
                        megabytes -> container(TaskKeys.MAP, Math.max(megabytes, Math.max(forBuffer, forOwnBuffer))));
        if (job.sorts()) {
            double load =
                    forecast.growth() * forecast.tasks(RunRecord.Phase.REDUCE).count() / conf.getNumReduceTasks();
            forecast.containerMegabytes(RunRecord.Phase.REDUCE, load)
                    .ifPresent(megabytes -> container(TaskKeys.REDUCE, megabytes));
        }
    }

    private void container(TaskKeys task, long megabytes) {
        long most = mostContainerMegabytes(profile, conf, task);
        if (most > 0) {
            choices.choose(
                    task.containerKey,
                    Math.min(megabytes, most),
                    EarlierRuns.CONTAINER_REASON + "tasks used in run " + forecast.runId());
        }
    }
}
