package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.jobs.plan.Plans;
import io.millrace.jobs.stage.BlockFile;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.BloomFilter;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.JoinTable;
import io.millrace.skewjoin.JoinType;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;

/**
 * Lets a selective side of a shuffled join prune the other before the shuffle. The filter is complete before any map
 * starts, so routing still depends on the input alone.
 */
final class RuntimeFilter {
    private static final String SETTING = "join.runtime-filter";

    /** Collecting the selective side costs a pass over it, which pays when much of a larger side can go. */
    private static final double MAX_PASSING_SHARE = 0.5;

    private static final double MIN_SIZE_RATIO = 2;

    /** Beside a side this many times larger, building the filter is a cheap way to learn what it prunes. */
    private static final double WORTH_TRYING_RATIO = 32;

    /** A filter that passes more of the other side's sample than this is thrown away. */
    private static final double USELESS_PASSING_SHARE = 0.9;

    private static final long MAX_FILTER_BYTES = 64 * ByteSize.MIB;

    /** One thread of the driver reads the selective side. */
    private static final long MAX_SELECTIVE_BYTES = 2 * ByteSize.GIB;

    private final Configuration conf;
    private final Sizing sizing;
    private final Stages stages;
    private final StageRunner runner;

    /** A Bloom filter in block files. */
    record Bloom(StageResult result, int words) {
        List<BlockFile> files() {
            return result.files();
        }

        /** A task holds it twice while it loads it. */
        long heapBytes() {
            return 2L * words * Long.BYTES;
        }
    }

    RuntimeFilter(Tools tools) {
        conf = tools.sampler().conf();
        sizing = tools.sizing();
        stages = tools.stages();
        runner = tools.runner();
    }

    /** The largest filter that the maps of this flow can spare. */
    long budget(Flow pruned) {
        return Math.min(MAX_FILTER_BYTES, sizing.mapBudget(pruned) / 4);
    }

    boolean canHold(double keys) {
        return keys * BloomFilter.MIN_BITS_PER_KEY
                <= (double) Math.min(MAX_FILTER_BYTES, sizing.mapOperatorBytes() / 4) * Byte.SIZE;
    }

    void consider(JoinType type, JoinOperand small, JoinOperand large) throws IOException {
        SampledKeys smallKeys = small.keys();
        SampledKeys largeKeys = large.keys();
        long budget = budget(large.flow());
        if (type.preserves(large.side())
                || smallKeys == null
                || largeKeys == null
                || small.rows() * MIN_SIZE_RATIO > large.rows()
                || small.rows() * BloomFilter.MIN_BITS_PER_KEY > (double) budget * Byte.SIZE
                || small.flow().estimate().bytes() > MAX_SELECTIVE_BYTES) {
            return;
        }
        boolean isKnown = smallKeys.sample().isComplete();
        double passing = isKnown
                ? largeKeys
                        .sample()
                        .shareFoundIn(smallKeys.sample(), small.input().keyTypes())
                : smallKeys.selectivity();
        if (passing > MAX_PASSING_SHARE && (isKnown || small.rows() * WORTH_TRYING_RATIO > large.rows())) {
            return;
        }

        long keyCount = small.store(stages, true).rows();
        Bloom built = build(small.flow(), small.input(), budget);
        if (!built.result().isEstimate()) {
            UnaryOperator<Batch> filter = load(built.result(), large.input());
            passing = largeKeys.sample().filtered(filter).estimatedRows()
                    / Math.max(largeKeys.sample().estimatedRows(), 1);
            if (passing > USELESS_PASSING_SHARE) {
                runner.decided(new Decision(
                        SETTING, "off", "nearly every sampled " + large.side() + " row has a key of the other side"));
                return;
            }
            largeKeys.filter(filter);
        }
        large.prune(Step.BroadcastJoin.pruning(large.input(), built.files()), built.heapBytes(), Math.min(passing, 1));
        runner.decided(decision(
                "prunes the " + large.side() + " side",
                built,
                String.format(Locale.ROOT, "%,d %s", keyCount, small.side()),
                passing));
    }

    /** {@code rows} says how many it was built from, and which. */
    static Decision decision(String value, Bloom filter, String rows, double passingShare) {
        return new Decision(
                SETTING,
                value,
                String.format(
                        Locale.ROOT,
                        "a Bloom filter of %s over %s rows should pass about %.0f%% of the other side",
                        ByteSize.format((long) filter.words() * Long.BYTES),
                        rows,
                        100 * passingShare));
    }

    /** The filter of a stored flow's keys. One map builds it, since each would make a filter of its own. */
    Bloom build(Flow stored, JoinSpec.Input input, long budget) throws IOException {
        long bytes =
                Math.min(budget, stored.result().orElseThrow().rows() * BloomFilter.WANTED_BITS_PER_KEY / Byte.SIZE);
        int words = (int) (bytes / Long.BYTES) + 1;
        Flow filter = Flow.reading(
                        new Source.Undivided(stored.onlyInput().source(), stored.storedBytes()), stored.estimate())
                .then(new Step.BuildBloomFilter(input, words), Estimate.guess(words, BloomFilter.WORDS.types()))
                .named("build the runtime filter");
        return new Bloom(stages.toBlocks(filter, true).result().orElseThrow(), words);
    }

    /** The filter as an operator on keys alone. */
    private UnaryOperator<Batch> load(StageResult built, JoinSpec.Input input) throws IOException {
        BatchBuffer words = new BatchBuffer(BloomFilter.WORDS.types());
        new BlockRows(conf, built, List.of(0)).readAll(words::add);
        BloomFilter filter = new BloomFilter(input.keyTypes(), new JoinTable(BloomFilter.WORDS, words));
        List<Integer> all = Plans.range(input.keys().size());
        return keys -> filter.keep(keys, all);
    }
}
