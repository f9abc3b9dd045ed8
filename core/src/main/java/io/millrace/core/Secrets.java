package io.millrace.core;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.hadoop.conf.ConfigRedactor;
import org.apache.hadoop.conf.Configuration;

/**
 * Keeps a configuration's secrets out of what is shown or stored. A key is secret if Hadoop's
 * {@code hadoop.security.sensitive-config-keys} or {@code mapreduce.job.redacted-properties} says so, or if its name ends
 * like that of a password, token or key. So is what follows such a name within a text, and a URI's password.
 */
public final class Secrets {
    public static final String MASK = "<redacted>";

    private static final String REDACTED_KEYS = "mapreduce.job.redacted-properties";
    private static final String SENSITIVE_KEYS = "hadoop.security.sensitive-config-keys";
    private static final String NAME = "(?:password|passwd|passphrase|secret|[._-](?:pwd|token|credentials?)"
            + "|(?:secret|access|private|api|account)[._-]?key)";
    private static final Pattern SECRET_KEY = Pattern.compile("(?i)" + NAME + "$");
    private static final Pattern ASSIGNED =
            Pattern.compile("(?i)(?:" + NAME + "|[?&;](?:sig|token|pwd))=(\"[^\"]+\"|'[^']+'|[^\\s,;&\"']+)");
    private static final Pattern URI_PASSWORD = Pattern.compile("://[^\\s/:@]*:([^\\s/@]+)@");

    /** Shorter values occur in any text by chance, so they are masked only under their own key. */
    private static final int SHORTEST_SOUGHT = 4;

    private final ConfigRedactor hadoop;
    private final Set<String> listedKeys;
    private final Set<String> holdingKeys = new TreeSet<>();

    /** Longest first, since one may be part of another. */
    private final Set<String> values =
            new TreeSet<>(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private Secrets(Configuration conf) {
        hadoop = new ConfigRedactor(conf);
        listedKeys = Set.copyOf(conf.getTrimmedStringCollection(REDACTED_KEYS));
        for (Map.Entry<String, String> entry : conf) {
            String key = entry.getKey();
            if (!isHadoopsDefault(conf, key)) {
                collect(key, entry.getValue());
                if (entry.getValue().contains("${") && isSecret(key)) {
                    collect(key, conf.get(key, ""));
                }
            }
        }
    }

    /** The secrets that the configuration holds now. */
    public static Secrets of(Configuration conf) {
        try {
            return new Secrets(conf);
        } catch (PatternSyntaxException malformed) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    SENSITIVE_KEYS + " holds \"" + malformed.getPattern()
                            + "\", which is no regular expression. Correct it.",
                    malformed);
        }
    }

    private static boolean isHadoopsDefault(Configuration conf, String key) {
        String[] sources = conf.getPropertySources(key);
        return sources != null && sources.length == 1 && sources[0].endsWith("-default.xml");
    }

    private void collect(String key, String value) {
        List<String> found = new ArrayList<>();
        if (isSecret(key)) {
            found.add(value.strip());
        }
        if (mayHoldSecret(value)) {
            for (Pattern inline : List.of(ASSIGNED, URI_PASSWORD)) {
                inline.matcher(value).results().forEach(match -> found.add(match.group(1)));
            }
        }
        if (!found.isEmpty()) {
            holdingKeys.add(key);
        }
        found.stream()
                .filter(secret -> secret.length() >= SHORTEST_SOUGHT && !secret.matches("true|false"))
                .forEach(values::add);
    }

    private boolean isSecret(String key) {
        if (key.equals(SENSITIVE_KEYS)) {
            // Hadoop's list names itself, but whoever reads a job's history needs it to find the secrets there.
            return false;
        }
        return listedKeys.contains(key)
                || SECRET_KEY.matcher(key).find()
                || !hadoop.redact(key, "").isEmpty();
    }

    /** A setting's value, as it may be shown. */
    public String value(String key, String value) {
        return isSecret(key) ? MASK : scrub(value);
    }

    public String scrub(String text) {
        String clean = text;
        for (String secret : values) {
            clean = clean.replace(secret, MASK);
        }
        return mayHoldSecret(clean) ? mask(ASSIGNED, mask(URI_PASSWORD, clean)) : clean;
    }

    /** Most texts lack the characters that the patterns need, and those are slow in a cold JVM. */
    private static boolean mayHoldSecret(String text) {
        return text.indexOf('=') >= 0 || text.indexOf('@') >= 0;
    }

    private static String mask(Pattern pattern, String text) {
        return pattern.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(text.substring(match.start(), match.start(1))
                        + MASK
                        + text.substring(match.end(1), match.end())));
    }

    public Decision scrub(Decision decision) {
        return new Decision(decision.setting(), value(decision.setting(), decision.value()), scrub(decision.reason()));
    }

    /** The same failure. If its stack trace would show a secret, its causes become text without it. */
    public MillraceException scrub(MillraceException failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        String clean = scrub(trace.toString());
        return clean.equals(trace.toString())
                ? failure
                : new MillraceException(failure.code(), scrub(failure.detail()), new Exception(clean));
    }

    /** Has Hadoop mask these secrets in the job's history file and web pages. */
    public void hideInHistoryOf(Configuration job) {
        Set<String> keys = new TreeSet<>(holdingKeys);
        keys.addAll(job.getTrimmedStringCollection(REDACTED_KEYS));
        if (!keys.isEmpty()) {
            job.set(REDACTED_KEYS, String.join(",", keys));
        }
    }
}
