package io.millrace.tuning;

import org.apache.hadoop.conf.Configuration;

/**
 * Who gave a Hadoop key its value, which decides who may replace it. Strongest first.
 *
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public enum Origin {
    FINAL,
    /** The command line, or the job's own code. */
    USER,
    PROFILE,
    /** Hadoop's default, the site's, or an earlier choice of {@code auto}. */
    DEFAULT;

    /** What Hadoop records as the source of {@code auto}'s choices. */
    static final String AUTO_SOURCE = "Millrace";

    private static final String PROFILE_SOURCE = "profile ";

    static Origin of(Configuration conf, String key) {
        if (conf.getRaw(key) == null) {
            return DEFAULT;
        }
        return conf.getFinalParameters().contains(key) ? FINAL : bySource(conf, key);
    }

    /** For a key that has a value, whether or not it is final. Asking that copies the set of final keys. */
    static Origin bySource(Configuration conf, String key) {
        String source = source(conf, key);
        if (source.startsWith(PROFILE_SOURCE)) {
            return PROFILE;
        }
        boolean isDefault =
                source.endsWith("-default.xml") || source.endsWith("-site.xml") || source.equals(AUTO_SOURCE);
        return isDefault ? DEFAULT : USER;
    }

    /** Where the key's value comes from, for a reason or a message. */
    static String describe(Configuration conf, String key) {
        return switch (of(conf, key)) {
            case FINAL -> "final in the site's configuration";
            case USER -> "set by the user";
            case PROFILE -> source(conf, key);
            case DEFAULT -> source(conf, key).equals(AUTO_SOURCE) ? "chosen by auto" : "the site's default";
        };
    }

    /** The file, or the other origin, that gave a key its value. Empty if it has none. */
    public static String source(Configuration conf, String key) {
        String[] sources = conf.getPropertySources(key);
        return sources == null || sources.length == 0 ? "" : sources[sources.length - 1];
    }
}
