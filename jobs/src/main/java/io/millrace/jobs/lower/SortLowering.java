package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.block.EncodedRows;
import io.millrace.columnar.sort.RangeRouter;
import io.millrace.columnar.sort.SortKey;
import io.millrace.columnar.sort.Top;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ByteSize;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.jobs.stage.RangeShuffle;
import io.millrace.jobs.stage.Step;
import io.millrace.jobs.stage.TopShuffle;
import io.millrace.skewjoin.KeySample;
import java.io.IOException;
import java.util.List;

/** Lowers a total order to a shuffle by ranges, and the first rows of each group to a shuffle by hash. */
final class SortLowering {
    private static final long ONE_MAP_ROWS = 1_000_000;
    private static final long SAMPLE_BYTES = 32 * ByteSize.MIB;

    private final Sizing sizing;
    private final KeySampler sampler;
    private final Stages stages;

    SortLowering(Sizing sizing, KeySampler sampler, Stages stages) {
        this.sizing = sizing;
        this.sampler = sampler;
        this.stages = stages;
    }

    Flow lower(PlanNode.Sort sort, Flow input) throws IOException {
        List<DataType> types = sort.schema().types();
        List<SortKey> keys = keys(sort.keys(), types);
        if (sort.limit().isPresent() && keys.isEmpty() && Plans.isOrdered(sort)) {
            long limit = sort.limit().getAsLong();
            Estimate all = input.estimate();
            return inOneTask(types, input)
                    .then(new Step.Slice(0, limit), all.withRows(Math.min(all.rows(), (double) limit)));
        }
        if (sort.limit().isPresent()) {
            return top(new Top(types, sort.per(), keys, sort.limit().getAsLong()), input);
        }
        return keys.isEmpty() ? input : inOrder(types, keys, input).named("sort");
    }

    static List<SortKey> keys(List<PlanNode.SortKey> keys, List<DataType> types) {
        return keys.stream()
                .map(key -> new SortKey(key.column(), types.get(key.column()), key.descending(), key.nullsFirst()))
                .toList();
    }

    Flow skip(PlanNode.Offset offset, Flow input) throws IOException {
        return inOneTask(offset.schema().types(), input)
                .then(new Step.Slice(offset.rows(), Long.MAX_VALUE), input.estimate());
    }

    /** For counting the rows. If they are sorted, the task takes all the ranges in turn. */
    private Flow inOneTask(List<DataType> types, Flow input) throws IOException {
        if (input.shuffle() instanceof RangeShuffle ranges) {
            RangeShuffle all =
                    new RangeShuffle(ranges.types(), ranges.keys(), ranges.bounds(), 1, ranges.bucketCount());
            return input.withExchange(was -> new Flow.Exchange(all, "one task counts the rows", was.bytes(), null));
        }
        return input.hasOneReducer()
                ? input
                : shuffle(new Top(types, List.of(), List.of(), Long.MAX_VALUE), stages.onMapSide(input));
    }

    private Flow inOrder(List<DataType> types, List<SortKey> keys, Flow unsorted) throws IOException {
        Flow input = sizing.learned(stages.onMapSide(unsorted));
        List<Batch> sample = List.of();
        if (reducers(input).value() * bucketsPerReducer(input, 1) > 1) {
            List<Integer> columns = keys.stream().map(SortKey::column).toList();
            if (KeySampler.canSample(input)) {
                KeySample sampled = sampler.reader(input, columns).orElseThrow().sample(rowsToSample(input, columns));
                input = input.withRows(sampled.estimatedRows());
                sample = sampled.keys();
            } else {
                input = stages.stored(input);
                sample = new BlockRows(sampler.conf(), input.result().orElseThrow(), columns)
                        .sample(rowsToSample(input, columns));
            }
        }
        Sizing.Choice choice = reducers(input);
        int reducers = (int) choice.value();
        int buckets = reducers * bucketsPerReducer(input, reducers);
        EncodedRows bounds = EncodedRows.of(RangeRouter.bounds(keys, sample, buckets));
        return Flow.shuffling(
                List.of(input),
                new RangeShuffle(types, keys, bounds, reducers, buckets),
                choice.reason(),
                input.estimate());
    }

    /** Enough for every reducer's range to be about as full, unless the keys are too long for the driver to hold. */
    private int rowsToSample(Flow input, List<Integer> columns) {
        double keyBytes = columns.stream()
                .mapToDouble(input.estimate().columnBytes()::get)
                .sum();
        int wanted = sampler.rowsWanted((int) reducers(input).value());
        return (int) Math.max(sampler.rowsWanted(1), Math.min(wanted, SAMPLE_BYTES / Math.max(1, keyBytes)));
    }

    private Flow top(Top top, Flow input) throws IOException {
        boolean oneGroup = top.groupColumns().isEmpty();
        Estimate kept = oneGroup
                ? input.estimate().withRows(Math.min(input.estimate().rows(), (double) top.limit()))
                : input.estimate();
        // The bounds of text splits are checked against each other, so those are read to their ends.
        boolean takesAnyRows = oneGroup && top.keys().isEmpty() && !input.readsText();
        Flow fewer = takesAnyRows
                ? onlyStart(input, top.limit()).then(new Step.Slice(0, top.limit()), kept)
                : input.then(new Step.KeepCandidates(top), kept);
        return shuffle(top, sizing.learned(stages.onMapSide(fewer)));
    }

    /** Where every row that is read counts towards a small limit, one map soon has enough, however large the table. */
    private static Flow onlyStart(Flow input, long limit) {
        if (limit > ONE_MAP_ROWS
                || !input.hasOneInput()
                || !input.onlyInput().steps().stream().allMatch(Step.Project.class::isInstance)) {
            return input;
        }
        long bytes = (long) (input.storedBytes()
                * Math.min(1, limit / Math.max(1, input.estimate().rows())));
        Flow start = Flow.reading(new Source.Undivided(input.onlyInput().source(), bytes), input.estimate());
        for (Step step : input.onlyInput().steps()) {
            start = start.then(step, input.estimate());
        }
        return start;
    }

    private Flow shuffle(Top top, Flow partial) {
        boolean oneGroup = top.groupColumns().isEmpty();
        Sizing.Choice choice = oneGroup ? new Sizing.Choice(1, "there is one group") : reducers(partial);
        int reducers = (int) choice.value();
        int buckets = oneGroup ? 1 : reducers * bucketsPerReducer(partial, reducers);
        return Flow.shuffling(
                        List.of(partial), new TopShuffle(top, reducers, buckets), choice.reason(), partial.estimate())
                .named("keep first rows");
    }

    private Sizing.Choice reducers(Flow flow) {
        return sizing.reducers(flow.estimate().bytes());
    }

    private int bucketsPerReducer(Flow flow, int reducers) {
        return sizing.bucketsToSort(flow.estimate(), reducers);
    }
}
