package io.millrace.tuning;

import io.millrace.tuning.run.LibJars;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Puts our classes at Hadoop's extension points, where the profile allows it and the job has none of its own there. */
final class Plugins {
    static final String HADOOPS_BUFFER = "org.apache.hadoop.mapred.MapTask$MapOutputBuffer";
    private static final String HADOOPS_SHUFFLE = "org.apache.hadoop.mapreduce.task.reduce.Shuffle";

    private final Profile profile;
    private final Choices choices;

    Plugins(Profile profile, Choices choices) {
        this.profile = profile;
        this.choices = choices;
    }

    static boolean usesSortBuffer(JobConf conf) {
        return SortBuffer.class.getName().equals(conf.get(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR));
    }

    /** {@code byAuto} is false for a template on YARN: its few large records gain only where tasks share a heap and a disk. */
    void chooseForShuffle(boolean byAuto) {
        JobConf conf = choices.conf();
        if (isWanted(ProfileKey.SORTER, byAuto)) {
            plug(
                    ProfileKey.SORTER,
                    MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR,
                    HADOOPS_BUFFER,
                    SortBuffer.class,
                    SortBuffer.whyStock(conf),
                    "sorts by key prefixes, and groups equal keys first");
        }
        if (isWanted(ProfileKey.MERGER, byAuto)) {
            plug(
                    ProfileKey.MERGER,
                    MRConfig.SHUFFLE_CONSUMER_PLUGIN,
                    HADOOPS_SHUFFLE,
                    MergeShuffle.class,
                    MergeShuffle.whyStock(conf),
                    LibJars.isLocal(conf)
                            ? "merges map output straight from its files"
                            : "fetches as Hadoop does, but leaves a retried reducer its whole heap");
        }
    }

    private boolean isWanted(ProfileKey key, boolean byAuto) {
        return profile.value(key).isPresent() || (byAuto && profile.isAuto(key));
    }

    private void plug(
            ProfileKey key, String hadoopKey, String hadoops, Class<?> ours, Optional<String> whyNot, String why) {
        String present = choices.conf().getTrimmed(hadoopKey, hadoops);
        if (whyNot.isPresent()) {
            choices.note(hadoopKey, present, whyNot.get());
        } else if (profile.value(key).isPresent()) {
            choices.give(hadoopKey, ours.getName(), profile.place(key));
        } else if (choices.isOpen(hadoopKey) && !present.equals(hadoops) && !present.equals(ours.getName())) {
            // A site's own plug-in may go with a shuffle service that reads nothing else.
            choices.note(hadoopKey, present, "the site has a plug-in of its own");
        } else {
            choices.choose(hadoopKey, ours.getName(), why);
        }
    }
}
