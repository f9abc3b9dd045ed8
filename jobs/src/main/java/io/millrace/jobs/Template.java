package io.millrace.jobs;

import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.delta.DeltaFolder;
import io.millrace.formats.output.OutputMode;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.RunKey;
import io.millrace.formats.write.BatchWriters;
import io.millrace.jobs.lower.Overrides;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.tuning.Profile;
import io.millrace.tuning.ProfileKey;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/**
 * The options that all templates share, each named after its command-line option. A template is not thread-safe, and
 * may be run more than once. Every failure is a {@link MillraceException}.
 *
 * @param <T> the template itself, so that calls chain
 */
public abstract class Template<T extends Template<T>> extends InputOptions<T> {
    /** The decision in the record of a run that found its {@link #runId} committed, and so wrote nothing. */
    public static final String ALREADY_COMMITTED = "already-committed";

    private static final int MAX_REDUCERS = 100_000;

    private final Map<String, String> tags = new TreeMap<>();
    private @Nullable String where;
    private @Nullable String select;
    private @Nullable Path output;
    private OutputMode mode = OutputMode.ERROR;
    private boolean replaceAll;
    private boolean allowEmpty;
    private boolean mergeSchema;
    private @Nullable FileFormat format;
    private @Nullable FileCodec codec;
    private final Map<String, String> outputOptions = new HashMap<>();
    private List<String> partitionBy = List.of();
    private @Nullable String replaceWhere;
    private @Nullable RunKey runKey;
    private @Nullable Path rejects;
    private OptionalInt reducers = OptionalInt.empty();
    private OptionalLong splitBytes = OptionalLong.empty();
    private Profile profile = Profile.AUTO;
    private String name;
    private @Nullable String queue;
    private RunListener listener = new RunListener() {};

    Template(Configuration conf, String command) {
        super(conf);
        this.name = "millrace " + command;
    }

    /** Keeps the rows for which this SQL condition is true, before any grouping. */
    public T where(String condition) {
        where = condition;
        return self();
    }

    /** The result's columns, separated by commas. */
    public T select(String expressions) {
        select = expressions;
        return self();
    }

    /** The folder that {@link #run()} writes to. */
    public T output(Path folder) {
        output = folder;
        return self();
    }

    /** What to do if the output exists: by default, fail. */
    public T mode(OutputMode newMode) {
        mode = newMode;
        return self();
    }

    /** Lets an overwrite remove other partitions, or a folder that holds more than data files. */
    public T replaceAll(boolean allowed) {
        replaceAll = allowed;
        return self();
    }

    /** Lets an overwrite replace data with zero rows. */
    public T allowEmpty(boolean allowed) {
        allowEmpty = allowed;
        return self();
    }

    /** Lets an append or a replaced partition differ in schema from what is there. */
    public T mergeSchema(boolean allowed) {
        mergeSchema = allowed;
        return self();
    }

    /** By default Delta for a Delta table, else from the suffix of the output folder's name, else Parquet. */
    public T format(FileFormat newFormat) {
        format = newFormat;
        return self();
    }

    /** An option of the output's format: {@code outputOption("delimiter", ";")}. */
    public T outputOption(String key, String value) {
        outputOptions.put(key, value);
        return self();
    }

    /** Writes Hive-style folders for these columns of the result. An overwrite then replaces only the partitions written. */
    public T partitionBy(List<String> columns) {
        partitionBy = List.copyOf(columns);
        return self();
    }

    /** Makes an overwrite of a Delta table replace only the rows for which this SQL condition is true. */
    public T replaceWhere(String condition) {
        replaceWhere = condition;
        return self();
    }

    /**
     * Makes a retry safe: if this id is already committed to the output, the run succeeds without work.
     *
     * @param arguments any text that tells this work from other work, such as its inputs. The same id with another text
     *     is refused
     */
    public T runId(String id, String arguments) {
        runKey = RunKey.of(id, arguments);
        return self();
    }

    /** A folder for the malformed records that were skipped, as JSON Lines. It is written in the output's mode. */
    public T rejects(Path folder) {
        rejects = folder;
        return self();
    }

    /** By default from the suffix of the output folder's name, else Snappy for Parquet and none for the rest. */
    public T codec(FileCodec newCodec) {
        codec = newCodec;
        return self();
    }

    /** The reducers of every stage that shuffles. By default they are chosen from the data's size. */
    public T reducers(int count) {
        if (count < 1 || count > MAX_REDUCERS) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "--reducers is " + count + ". Give a number from 1 to " + MAX_REDUCERS + ".");
        }
        reducers = OptionalInt.of(count);
        return self();
    }

    /** The stored bytes that one map reads. */
    public T splitSize(long bytes) {
        if (bytes < 1) {
            throw new MillraceException(ErrorCode.INVALID_OPTION, "--split-size must be positive, such as 64m.");
        }
        splitBytes = OptionalLong.of(bytes);
        return self();
    }

    /** How the jobs are tuned: by {@link Profile#AUTO} unless this is called. */
    public T profile(Profile newProfile) {
        profile = newProfile;
        return self();
    }

    /** Of the run and its YARN jobs. */
    public T name(String newName) {
        name = newName;
        return self();
    }

    /** The YARN queue. */
    public T queue(String newQueue) {
        queue = newQueue;
        return self();
    }

    /** Kept in the run record, and added to the YARN tags. */
    public T tag(String key, String value) {
        if (key.contains(",") || value.contains(",")) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "The tag " + key + "=" + value + " has a comma, which separates YARN's tags. Leave it out.");
        }
        tags.put(key, value);
        return self();
    }

    /** Who hears of progress, warnings and the run's record. */
    public T listener(RunListener newListener) {
        listener = newListener;
        return self();
    }

    /** The result's columns. It reads footers or samples of the inputs, and runs nothing. */
    public Schema schema() {
        return newRun().schema();
    }

    /** The stages and the decisions behind them. It reads footers and samples, and runs and writes nothing. */
    public String explain() {
        OutputTarget target = target();
        return newRun().explain(target == null ? null : conf -> writing(conf, target));
    }

    /** Writes the result to the output folder. Interrupting the thread stops the jobs and removes their files. */
    public RunRecord run() {
        OutputTarget target = target();
        if (target == null) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "There is no output folder. Call output(), or run with a ResultHandler.");
        }
        return newRun().writeTo(target, conf -> writing(conf, target));
    }

    /** As {@link #run()}, but hands the result to the caller instead of publishing it. */
    public RunRecord run(ResultHandler handler) {
        if (output != null
                || format != null
                || codec != null
                || !partitionBy.isEmpty()
                || replaceWhere != null
                || runKey != null) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "A result that goes to a handler has no output folder, format, codec, partitions or run id.");
        }
        return newRun().handTo(handler);
    }

    abstract PlanNode plan(Inputs inputs) throws IOException;

    final @Nullable String where() {
        return where;
    }

    final @Nullable String select() {
        return select;
    }

    JoinStrategy joinStrategy() {
        return JoinStrategy.AUTO;
    }

    Writing writing(Configuration conf, OutputTarget target) {
        return new Writing.OfResult(conf, target);
    }

    @Nullable
    OutputTarget target() {
        if (output == null) {
            return null;
        }
        FileFormat chosen = format == null && isDeltaTable(output) ? FileFormat.DELTA : format;
        WriteOptions write = BatchWriters.options(output.getName(), chosen, codec, outputOptions);
        return new OutputTarget(
                output, mode, replaceAll, allowEmpty, mergeSchema, partitionBy, write, replaceWhere, runKey);
    }

    private boolean isDeltaTable(Path folder) {
        try {
            JobConf conf = conf();
            Run.applyProfile(profile, conf);
            return DeltaFolder.isTable(conf, folder);
        } catch (IOException | RuntimeException forTheRunToMeet) {
            return false;
        }
    }

    private @Nullable OutputTarget rejectsTarget() {
        WriteOptions lines = new WriteOptions(FileFormat.JSONL, FileCodec.NONE, Map.of());
        return rejects == null
                ? null
                : new OutputTarget(rejects, mode, false, true, true, List.of(), lines, null, runKey);
    }

    private Overrides overrides() {
        return new Overrides(
                joinStrategy(),
                reducers.isPresent()
                        ? reducers
                        : profile.number(ProfileKey.REDUCERS).stream()
                                .mapToInt(Math::toIntExact)
                                .findFirst(),
                splitBytes.isPresent() ? splitBytes : profile.number(ProfileKey.SPLIT_SIZE),
                queue != null,
                hasUserCode());
    }

    boolean hasUserCode() {
        return false;
    }

    final Run newRun() {
        return new Run(
                conf(),
                new Run.Request(
                        this::plan,
                        inputSettings(),
                        rejectsTarget(),
                        overrides(),
                        profile,
                        new JobLabels(name, queue, tags),
                        listener));
    }
}
