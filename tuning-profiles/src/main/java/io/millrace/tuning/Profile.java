package io.millrace.tuning;

import io.millrace.core.ByteSize;
import io.millrace.core.MillraceException;
import io.millrace.tuning.run.PluginJar;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;

/**
 * How to tune jobs: a YAML file, or one of the shipped profiles. Each setting has a value, or is {@code auto} (chosen for
 * each job) or {@code stock} (left to Hadoop and the site). Immutable. Every mistake is a {@link MillraceException} that
 * names the file and line.
 *
 * <pre>{@code
 * Profile.load(Path.of("nightly.yaml")).applyTo(job);
 * }</pre>
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public final class Profile {
    static final String AUTO_WORD = "auto";
    static final String STOCK_WORD = "stock";

    /** The default. */
    public static final Profile AUTO = new Profile(
            AUTO_WORD, "Sizes each job from its input, its containers and the cores.", true, Map.of(), Map.of());

    /** Changes nothing. */
    public static final Profile STOCK = new Profile(STOCK_WORD, "Changes nothing.", false, Map.of(), Map.of());

    private static final List<String> SHIPPED = List.of(
            AUTO_WORD, STOCK_WORD, "settings-only", "shuffle-heavy", "small-containers", "small-files", "short-jobs");

    /** What a file says of one setting, and where. */
    record Entry(String text, String place) {}

    private final String name;
    private final String description;
    private final boolean extendsAuto;
    private final Map<ProfileKey, Entry> entries;
    private final Map<String, Entry> hadoopKeys;

    Profile(
            String name,
            String description,
            boolean extendsAuto,
            Map<ProfileKey, Entry> entries,
            Map<String, Entry> hadoopKeys) {
        this.name = name;
        this.description = description;
        this.extendsAuto = extendsAuto;
        this.entries = Collections.unmodifiableMap(new TreeMap<>(entries));
        this.hadoopKeys = Collections.unmodifiableMap(new TreeMap<>(hadoopKeys));
    }

    /** Reads a local file. */
    public static Profile load(java.nio.file.Path file) {
        return load(new Path(file.toUri()), new Configuration());
    }

    /** Reads a file. A path without a scheme is local. */
    public static Profile load(Path file, Configuration conf) {
        return ProfileReader.read(file, conf);
    }

    /** A shipped profile by its name, or else a file, as {@code --profile} takes them. */
    public static Profile of(String nameOrFile, Configuration conf) {
        return ProfileReader.read(nameOrFile, conf);
    }

    /** The names of the profiles that come with Millrace. */
    public static List<String> shipped() {
        return SHIPPED;
    }

    /** The shipped name, or the file. */
    public String name() {
        return name;
    }

    /** What it is for, as {@code profile list} shows it. */
    public String description() {
        return description;
    }

    /**
     * Tunes a job that is complete but for its submission, and ships the plug-ins that it then needs. What the job's own
     * code set stays as it is.
     */
    public Tuning applyTo(Job job) throws IOException {
        return applyTo(job.getConfiguration());
    }

    /** The same for a job of the old API, a {@link JobConf}. */
    public Tuning applyTo(Configuration job) throws IOException {
        Tuning tuning = Tuner.tune(this, job);
        tuning.applyTo(job);
        PluginJar.ship(job);
        return tuning;
    }

    /**
     * Whether Millrace chooses this setting for each job.
     *
     * @hidden
     */
    public boolean isAuto(ProfileKey key) {
        Entry entry = entries.get(key);
        return entry == null ? extendsAuto : entry.text().equals(AUTO_WORD);
    }

    /**
     * Whether Millrace chooses what no setting names, such as the client's polling intervals.
     *
     * @hidden
     */
    public boolean extendsAuto() {
        return extendsAuto;
    }

    /**
     * Empty if the setting is {@code auto} or {@code stock}.
     *
     * @hidden
     */
    public Optional<String> value(ProfileKey key) {
        return Optional.ofNullable(entries.get(key))
                .map(Entry::text)
                .filter(text -> !text.equals(AUTO_WORD) && !text.equals(STOCK_WORD));
    }

    /**
     * The value of a size, in bytes, or of a count.
     *
     * @hidden
     */
    public OptionalLong number(ProfileKey key) {
        return value(key).stream().mapToLong(ByteSize::parse).findFirst();
    }

    /**
     * The file and line that settle this setting.
     *
     * @hidden
     */
    public String place(ProfileKey key) {
        Entry entry = entries.get(key);
        return entry == null ? "profile " + name : entry.place();
    }

    Map<ProfileKey, Entry> entries() {
        return entries;
    }

    Map<String, Entry> hadoopKeys() {
        return hadoopKeys;
    }
}
