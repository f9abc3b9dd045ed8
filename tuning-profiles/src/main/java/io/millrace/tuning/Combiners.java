package io.millrace.tuning;

import io.millrace.combiners.fold.FoldCombiner;
import io.millrace.combiners.fold.ValueFold;
import io.millrace.combiners.proof.CombinerFaults;
import io.millrace.combiners.proof.JobProof;
import io.millrace.combiners.proof.Rounding;
import io.millrace.combiners.proof.Verdict;
import io.millrace.tuning.run.PluginJar;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Gives a job the combiner that its reducer is proved to allow. {@code run} and {@link Profile#applyTo} do this too. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public final class Combiners {
    static final String FLOATING_POINT = "floating-point";

    private final Choices choices;
    private final JobConf conf;
    private final JobProof proof;

    private Combiners(Choices choices) {
        this.choices = choices;
        conf = choices.conf();
        proof = new JobProof(conf);
    }

    /**
     * Adds a combiner, and no other tuning, to a job that is complete but for its submission. The result has the reason
     * for or against, and a warning if the job's own combiner is wrong.
     */
    public static Tuning addTo(Job job) {
        return addTo(job.getConfiguration());
    }

    /** The same for a job of the old API, a {@link JobConf}. */
    public static Tuning addTo(Configuration job) {
        Choices choices = new Choices(job);
        new Combiners(choices).choose(Rounding.EXACT);
        Tuning tuning = choices.finish();
        tuning.applyTo(job);
        PluginJar.ship(job);
        return tuning;
    }

    static void choose(Profile profile, Choices choices) {
        if (profile.isAuto(ProfileKey.COMBINER) || rounding(profile) == Rounding.MAY_DIFFER) {
            new Combiners(choices).choose(rounding(profile));
        }
    }

    /**
     * Whether the profile asks for floating-point sums to be combined.
     *
     * @hidden
     */
    public static Rounding rounding(Profile profile) {
        return profile.value(ProfileKey.COMBINER).equals(Optional.of(FLOATING_POINT))
                ? Rounding.MAY_DIFFER
                : Rounding.EXACT;
    }

    private void choose(Rounding rounding) {
        String key = proof.usesNewApi() ? MRJobConfig.COMBINE_CLASS_ATTR : FoldCombiner.OLD_API_KEY;
        Optional<String> present = FoldCombiner.combinerOf(conf);
        if (present.isPresent() && !FoldCombiner.isCombinerOf(conf)) {
            choices.note(key, present.get(), "the job's own");
            CombinerFaults.find(conf.getClassLoader(), present.get())
                    .ifPresent(fault -> choices.warn("The job's own combiner, " + present.get() + ", is unsafe: "
                            + fault + ". It stays in place; remove it to get right results."));
        } else if (proof.reducer().isPresent()) {
            install(key, proof.verdict(rounding));
        }
    }

    private void install(String key, Verdict verdict) {
        String collector = conf.getTrimmed(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, Plugins.HADOOPS_BUFFER);
        if (verdict.fold().isEmpty()) {
            choices.note(key, "none", verdict.toString());
        } else if (!collector.equals(Plugins.HADOOPS_BUFFER) && !Plugins.usesSortBuffer(conf)) {
            choices.note(key, "none", "not-combinable: the job has its own map output collector, " + collector);
        } else if (choices.choose(key, FoldCombiner.class.getName(), verdict.toString())) {
            choices.choose(ValueFold.KEY, verdict.fold().get().settingFor(conf), "the fold, for this reducer alone");
        }
    }
}
