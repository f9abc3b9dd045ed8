package io.millrace.tuning;

import io.millrace.core.Decision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;

/**
 * How one job is to be tuned.
 *
 * @param decisions each with its reason, also where a stronger setting was left as it was
 * @param settings the Hadoop keys to set
 * @param sources for each of those, what Hadoop records as its source
 * @param warnings mistakes in the job's own settings that do not stop it
 * @param needsPlugins whether containers need the plug-in jar
 */
public record Tuning(
        List<Decision> decisions,
        Map<String, String> settings,
        Map<String, String> sources,
        List<String> warnings,
        boolean needsPlugins) {
    /** The client reads these after the submission. */
    private static final Set<String> KEPT =
            Set.of(Job.COMPLETION_POLL_INTERVAL_KEY, Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY);

    public Tuning {
        decisions = List.copyOf(decisions);
        settings = Collections.unmodifiableMap(new LinkedHashMap<>(settings));
        sources = Map.copyOf(sources);
        warnings = List.copyOf(warnings);
    }

    /** Sets the keys. The result restores them, so that a job which copies this one's configuration inherits nothing. */
    public Runnable applyTo(Configuration conf) {
        List<Runnable> undo = new ArrayList<>();
        settings.forEach((key, value) -> {
            String before = conf.getRaw(key);
            String source = Origin.source(conf, key);
            conf.set(key, value, sources.get(key));
            if (!KEPT.contains(key)) {
                undo.add(before == null ? () -> conf.unset(key) : () -> conf.set(key, before, source));
            }
        });
        return () -> undo.forEach(Runnable::run);
    }
}
