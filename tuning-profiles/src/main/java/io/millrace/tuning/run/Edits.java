package io.millrace.tuning.run;

import io.millrace.tuning.Origin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/**
 * What we changed in a job's configuration. Drivers copy one job's configuration for the next, which must inherit none
 * of it.
 */
final class Edits {
    /** Hadoop lists uploaded jars here, by paths that are gone once the job has ended. */
    private static final List<String> UPLOAD_LISTS = List.of(MRJobConfig.CACHE_FILES, MRJobConfig.CLASSPATH_FILES);

    /** The client reads these while it waits for the job. */
    private static final Set<String> KEPT =
            Set.of(Job.COMPLETION_POLL_INTERVAL_KEY, Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY);

    private final List<Edit> edits = new ArrayList<>();

    private record Edit(String key, @Nullable String before, String source, String after) {}

    /** Takes a configuration as it was and as it is. */
    Edits(Configuration before, Configuration after) {
        for (Map.Entry<String, String> setting : after) {
            String key = setting.getKey();
            if (KEPT.contains(key) || Configuration.isDeprecated(key)) {
                continue;
            }
            String source = Origin.source(before, key);
            String value = before.getRaw(key);
            if (!setting.getValue().equals(value) || !source.equals(Origin.source(after, key))) {
                edits.add(new Edit(key, value, source, setting.getValue()));
            }
        }
    }

    /** Gives each key that still has our value its old value and source, which tells a default from a choice. */
    void undoIn(Configuration conf) {
        for (Edit edit : edits) {
            if (!edit.after().equals(conf.getRaw(edit.key()))) {
                continue;
            }
            if (edit.before() == null) {
                conf.unset(edit.key());
            } else {
                conf.set(edit.key(), edit.before(), edit.source());
            }
            if (edit.key().equals(LibJars.KEY)) {
                forgetUploadedJars(conf);
            }
        }
    }

    private static void forgetUploadedJars(Configuration conf) {
        String staging = conf.get(MRJobConfig.MAPREDUCE_JOB_DIR);
        if (staging == null) {
            return;
        }
        String uploads = new Path(staging).getName() + "/libjars/";
        for (String key : UPLOAD_LISTS) {
            Collection<String> files = conf.getStringCollection(key);
            files.removeIf(file -> file.contains(uploads));
            if (files.isEmpty()) {
                conf.unset(key);
            } else {
                conf.set(key, String.join(",", files));
            }
        }
    }
}
