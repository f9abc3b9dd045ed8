package io.millrace.jobs;

import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.Secrets;
import io.millrace.formats.Table;
import io.millrace.jobs.lower.KeyDistribution;
import io.millrace.jobs.lower.Lowering;
import io.millrace.jobs.lower.Machines;
import io.millrace.jobs.lower.Overrides;
import io.millrace.jobs.lower.Precedents;
import io.millrace.jobs.lower.Settings;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.QueryPlanner;
import io.millrace.skewjoin.KeyHistogram;
import io.millrace.skewjoin.Loads;
import io.millrace.skewjoin.Share;
import io.millrace.skewjoin.Side;
import io.millrace.tuning.Profile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** Finds a table's hot keys, as a join would, and the reducer loads that they would cause. It submits no job. */
public final class HistogramTemplate extends InputOptions<HistogramTemplate> {
    private static final int DEFAULT_REDUCERS = 16;
    private static final int MAX_REDUCERS = 10_000;
    private static final int MAX_KEYS = 20;

    private final List<String> paths;
    private final List<String> by = new ArrayList<>();
    private @Nullable String where;
    private int reducers = DEFAULT_REDUCERS;

    /**
     * What the keys look like. Unless the sample is the whole input, the figures are estimates.
     *
     * @param rows that pass the filter
     * @param hotKeys the commonest keys, most frequent first: up to 20 of those that were seen to repeat
     * @param nulls the rows with a null in their key, which a join drops or spreads
     * @param unsplit each reducer's rows if every key is hashed
     * @param split each reducer's rows if hot keys are split and the rest packed
     */
    public record Report(
            Schema keys, long rows, int sampledRows, List<HotKey> hotKeys, Share nulls, Loads unsplit, Loads split) {
        public Report {
            hotKeys = List.copyOf(hotKeys);
        }

        /** With bars, for a terminal. */
        public String text() {
            return HistogramText.of(this);
        }
    }

    /**
     * One frequent key.
     *
     * @param values one for each key column, boxed as {@link Values} boxes them
     * @param share of all rows, with bounds at {@link KeyHistogram#CONFIDENCE}
     * @param reducers that would share its rows
     */
    public record HotKey(List<Object> values, long rows, Share share, int reducers) {
        public HotKey {
            values = List.copyOf(values);
        }
    }

    HistogramTemplate(Configuration conf, List<String> paths) {
        super(conf);
        this.paths = List.copyOf(paths);
    }

    /** Adds key expressions, separated by commas. Required. */
    public HistogramTemplate by(String expressions) {
        by.add(expressions);
        return this;
    }

    /** Keeps the rows for which this SQL condition is true. */
    public HistogramTemplate where(String condition) {
        where = condition;
        return this;
    }

    /** The reducers to show loads for: 16 by default. */
    public HistogramTemplate reducers(int count) {
        if (count < 1 || count > MAX_REDUCERS) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "A histogram shows the loads of 1 to " + MAX_REDUCERS + " reducers, and --reducers is " + count
                            + ".");
        }
        reducers = count;
        return this;
    }

    /** Samples the input. Every failure is a {@link MillraceException}. */
    public Report report() {
        if (by.isEmpty()) {
            throw new MillraceException(ErrorCode.INVALID_OPTION, "A histogram needs --by: the key's columns.");
        }
        try {
            JobConf conf = conf();
            Settings.check(conf);
            return Inputs.untilNoGuessFails(
                    conf, inputSettings(), inputs -> report(conf, inputs.open(paths)), failure -> {});
        } catch (IOException | RuntimeException failure) {
            throw Secrets.of(conf()).scrub(MillraceException.from(failure));
        }
    }

    private Report report(JobConf conf, Table table) throws IOException {
        PlanNode keys = QueryPlanner.rows(table, where, String.join(",\n", by));
        Machines machines = Machines.of(conf);
        Overrides none = new Overrides(JoinStrategy.AUTO, OptionalInt.empty(), OptionalLong.empty());
        Lowering lowering = new Lowering(
                conf,
                machines,
                none,
                Precedents.none(),
                "histogram",
                new Path("unused"),
                new Explainer(new JobTuning(conf, machines, Profile.AUTO)));
        return report(keys.schema(), lowering.survey(keys, reducers));
    }

    @Override
    HistogramTemplate self() {
        return this;
    }

    private static Report report(Schema keys, KeyDistribution distribution) {
        KeyHistogram histogram = distribution.histogram();
        KeyHistogram.Counts counts = histogram.side(Side.LEFT);
        Map<Integer, Integer> reducersOfKey = new HashMap<>();
        distribution
                .planned()
                .hotKeys()
                .forEach(hot -> reducersOfKey.put(hot.key(), hot.grid().cells()));
        List<HotKey> hotKeys = new ArrayList<>();
        Arrays.stream(histogram.frequentKeys())
                .boxed()
                .sorted(Comparator.comparingDouble((Integer key) -> -counts.rows(key)))
                .limit(MAX_KEYS)
                .forEach(key -> {
                    List<@Nullable Object> values = Values.rows(keys.types(), histogram.keys(new int[] {key}))
                            .get(0);
                    Share share = counts.share(key);
                    hotKeys.add(new HotKey(
                            values.stream().<Object>map(Objects::requireNonNull).toList(),
                            Math.round(share.estimate() * counts.totalRows()),
                            share,
                            reducersOfKey.getOrDefault(key, 1)));
                });
        return new Report(
                keys,
                Math.round(counts.totalRows()),
                distribution.sampledRows(),
                hotKeys,
                counts.nullShare(),
                distribution.planned().unsplitLoads().scaledTo(counts.totalRows()),
                distribution.planned().loads().scaledTo(counts.totalRows()));
    }
}
