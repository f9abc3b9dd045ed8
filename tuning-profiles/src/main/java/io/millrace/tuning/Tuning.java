package io.millrace.tuning;

import io.millrace.core.Decision;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * How one job is to be tuned.
 *
 * @param decisions each with its reason, also where a stronger setting was left as it was
 * @param settings the Hadoop keys to set
 * @param sources for each of those, what Hadoop records as its source
 * @param warnings mistakes in the job's own settings that do not stop it
 */
public record Tuning(
        List<Decision> decisions, Map<String, String> settings, Map<String, String> sources, List<String> warnings) {
    public Tuning {
        decisions = List.copyOf(decisions);
        settings = Collections.unmodifiableMap(new LinkedHashMap<>(settings));
        sources = Map.copyOf(sources);
        warnings = List.copyOf(warnings);
    }

    /** Sets the keys. Unlike {@link Profile#applyTo}, it does not ship the plug-ins that they may name. */
    public void applyTo(Configuration conf) {
        settings.forEach((key, value) -> conf.set(key, value, sources.get(key)));
    }
}
