package io.millrace.tuning;

import io.millrace.core.Decision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;

/**
 * Collects values for one job's Hadoop keys, and keeps their order of rank: the site's final keys, the command line and the
 * job's own code, the profile's values, {@code auto}'s choices, the site's defaults.
 */
public final class Choices {
    private final JobConf conf;
    private final Map<String, Decision> decisions = new LinkedHashMap<>();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> sources = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();

    /** The job's configuration is copied, and never changed. */
    public Choices(Configuration job) {
        this.conf = new JobConf(job);
    }

    /** The job's configuration as it stands after the choices so far. */
    public JobConf conf() {
        return conf;
    }

    /** A choice of {@code auto}. Returns whether the key took it. */
    public boolean choose(String key, Object value, String reason) {
        return offer(key, value, reason, Origin.AUTO_SOURCE, Origin.DEFAULT);
    }

    /** A value from a profile, at this {@link Profile#place}. Returns whether the key took it. */
    boolean give(String key, Object value, String place) {
        return offer(key, value, place, place, Origin.PROFILE);
    }

    /** A profile's value that builds on the job's own, such as its JVM options with another heap. */
    void amend(String key, Object value, String place) {
        offer(key, value, place, place, Origin.USER);
    }

    /** Records a decision that sets no key. */
    public void note(String setting, String value, String reason) {
        decisions.put(setting, new Decision(setting, value, reason));
    }

    public void warn(String warning) {
        warnings.add(warning);
    }

    /** Whether nobody but Hadoop and the site's defaults has a say in this key. */
    public boolean isOpen(String key) {
        return Origin.of(conf, key) == Origin.DEFAULT;
    }

    public Tuning finish() {
        return new Tuning(List.copyOf(decisions.values()), settings, sources, warnings);
    }

    private boolean offer(String key, Object value, String reason, String source, Origin strongestReplaced) {
        if (Origin.of(conf, key).compareTo(strongestReplaced) < 0) {
            note(key, conf.get(key, ""), Origin.describe(conf, key));
            return false;
        }
        String text = value.toString();
        conf.set(key, text, source);
        settings.put(key, text);
        sources.put(key, source);
        note(key, text, reason);
        return true;
    }
}
