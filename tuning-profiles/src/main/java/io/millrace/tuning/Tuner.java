package io.millrace.tuning;

import io.millrace.tuning.run.LibJars;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;

/** Decides how a profile tunes a job. It changes nothing, and throws {@code INVALID_PROFILE} for a job that cannot run. */
public final class Tuner {
    private Tuner() {}

    /** For an existing job that is about to be submitted. */
    public static Tuning tune(Profile profile, Configuration job) {
        return tune(profile, job, EarlierRuns.NONE);
    }

    /** The same, for a job that may have run before. */
    public static Tuning tune(Profile profile, Configuration job, EarlierRuns earlierRuns) {
        Choices choices = explicitValues(profile, job);
        JobFacts facts = Learning.learn(profile, choices, JobFacts.of(choices.conf()), earlierRuns);
        SmallFiles.combine(profile, choices, facts);
        if (facts.sorts()) {
            new Plugins(profile, choices).chooseForShuffle(true);
            Combiners.choose(profile, choices);
        }
        new AutoSizing(profile, choices, facts).choose();
        SpeculatorChoice.choose(profile, choices);
        MemoryChecks.check(choices, facts.sorts());
        return choices.finish();
    }

    /** The profile's own values, with a warning for each useless key of the job's. A template sizes its stages on these. */
    public static Choices explicitValues(Profile profile, Configuration job) {
        Choices choices = new Choices(job);
        JobConf conf = choices.conf();
        for (Map.Entry<String, String> entry : conf) {
            String key = entry.getKey();
            if (Origin.bySource(conf, key) == Origin.USER && HadoopKeys.isHadoops(key)) {
                HadoopKeys.whyUseless(key).ifPresent(choices::warn);
            }
        }
        ExplicitValues.give(profile, choices);
        return choices;
    }

    /** Whether a template's stages are sized by earlier runs. */
    public static boolean learns(Profile profile) {
        return profile.isAuto(ProfileKey.LEARNING) || Learning.resizes(profile);
    }

    /** The largest container that a template may choose for its reducers, or 0 if the choice is not its own. */
    public static long mostReduceContainerMegabytes(Profile profile, JobConf conf) {
        return Origin.of(conf, TaskKeys.REDUCE.containerKey) == Origin.DEFAULT
                ? Learning.mostContainerMegabytes(profile, conf, TaskKeys.REDUCE)
                : 0;
    }

    /** Completes and checks the choices for one stage of a template, whose output may be {@code intermediate}. */
    public static Tuning finishStage(Profile profile, Choices choices, boolean shuffles, boolean intermediate) {
        if (intermediate) {
            ProfileKey key = ProfileKey.INTERMEDIATE_REPLICATION;
            profile.value(key).ifPresent(copies -> choices.give("dfs.replication", copies, profile.place(key)));
        }
        if (shuffles) {
            new Plugins(profile, choices).chooseForShuffle(LibJars.isLocal(choices.conf()));
        }
        SpeculatorChoice.choose(profile, choices);
        MemoryChecks.check(choices, shuffles);
        return choices.finish();
    }
}
