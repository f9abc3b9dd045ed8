package io.millrace.jobs;

import io.millrace.formats.ReadOptions;
import io.millrace.jobs.cluster.FastLocalFileSystem;
import io.millrace.jobs.internal.BadRecordLimit;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/**
 * How inputs are found and read, each option named as on the command line.
 *
 * @param <T> the template itself, so that calls chain
 */
public abstract class InputOptions<T extends InputOptions<T>> {
    private final Configuration userConf;
    private final Map<String, String> readOptions = new HashMap<>();
    private @Nullable Path catalog;
    private BadRecordLimit badRecords = BadRecordLimit.NONE;

    InputOptions(Configuration userConf) {
        this.userConf = userConf;
    }

    /** Replaces what would be inferred from the inputs: {@code readOption("delimiter", ";")}. */
    public T readOption(String key, String value) {
        readOptions.put(key, value);
        return self();
    }

    /** A YAML file of tables, whose names may then stand for paths. */
    public T catalog(Path file) {
        catalog = file;
        return self();
    }

    /** How many malformed records may be skipped: a count, or a share such as {@code 0.1%}. None by default. */
    public T maxBadRecords(String limit) {
        badRecords = BadRecordLimit.parse(limit);
        return self();
    }

    abstract T self();

    /** A copy of the user's configuration, for one run. */
    final JobConf conf() {
        JobConf conf = new JobConf(userConf);
        FastLocalFileSystem.install(conf);
        badRecords.storeIn(conf);
        return conf;
    }

    final Inputs.Choices inputSettings() {
        return new Inputs.Choices(new ReadOptions(readOptions, false, false, !badRecords.allowsNone()), catalog);
    }
}
