package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.block.EncodedRows;
import io.millrace.columnar.sort.ExternalSorter;
import io.millrace.columnar.sort.RangeRouter;
import io.millrace.columnar.sort.SortKey;
import io.millrace.columnar.sort.Top;
import io.millrace.columnar.type.DataType;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.RangeShuffle;
import io.millrace.jobs.stage.Step;
import io.millrace.jobs.stage.TopShuffle;
import io.millrace.skewjoin.KeySample;
import java.io.IOException;
import java.util.List;

/** Lowers a total order to a shuffle by ranges, and the first rows of each group to a shuffle by hash. */
final class SortLowering {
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
        List<SortKey> keys = sort.keys().stream()
                .map(key -> new SortKey(key.column(), types.get(key.column()), key.descending(), key.nullsFirst()))
                .toList();
        if (sort.limit().isPresent()) {
            return top(new Top(types, sort.per(), keys, sort.limit().getAsLong()), input);
        }
        return keys.isEmpty() ? input : inOrder(types, keys, input).named("sort");
    }

    private Flow inOrder(List<DataType> types, List<SortKey> keys, Flow unsorted) throws IOException {
        Flow input = stages.onMapSide(unsorted);
        List<Batch> sample = List.of();
        if (reducers(input).value() * bucketsPerReducer(input, 1) > 1) {
            List<Integer> columns = keys.stream().map(SortKey::column).toList();
            if (KeySampler.canSample(input)) {
                KeySample sampled = sampler.sample(input, columns);
                input = input.withRows(sampled.estimatedRows());
                sample = sampled.keys();
            } else {
                boolean isStored = input.onlyInput().source() instanceof Source.OfStage
                        && input.onlyInput().steps().isEmpty();
                input = isStored ? input : stages.stored(input);
                sample = new BlockRows(
                                sampler.conf(),
                                ((Source.OfStage) input.onlyInput().source()).result(),
                                columns)
                        .sample(sampler.rowsWanted(1));
            }
        }
        Sizing.Choice choice = reducers(input);
        stages.decide("reducers", Long.toString(choice.value()), choice.reason());
        int reducers = (int) choice.value();
        int buckets = reducers * bucketsPerReducer(input, reducers);
        EncodedRows bounds = EncodedRows.of(RangeRouter.bounds(keys, sample, buckets));
        return Flow.shuffling(
                List.of(input), new RangeShuffle(types, keys, bounds, reducers, buckets), input.estimate());
    }

    private Flow top(Top top, Flow input) throws IOException {
        boolean oneGroup = top.groupColumns().isEmpty();
        Estimate kept = oneGroup
                ? input.estimate().withRows(Math.min(input.estimate().rows(), (double) top.limit()))
                : input.estimate();
        Flow partial = stages.onMapSide(input.then(new Step.KeepCandidates(top), kept));
        Sizing.Choice choice = oneGroup ? new Sizing.Choice(1, "there is one group") : reducers(partial);
        stages.decide("reducers", Long.toString(choice.value()), choice.reason());
        int reducers = (int) choice.value();
        int buckets = oneGroup ? 1 : reducers * bucketsPerReducer(partial, reducers);
        return Flow.shuffling(List.of(partial), new TopShuffle(top, reducers, buckets), partial.estimate())
                .named("keep first rows");
    }

    private Sizing.Choice reducers(Flow flow) {
        return sizing.reducers(flow.estimate().bytes());
    }

    private int bucketsPerReducer(Flow flow, int reducers) {
        return sizing.bucketsPerReducer(
                (double) ExternalSorter.peakBytes(
                        (long) flow.estimate().rows(), (long) flow.estimate().bytes()),
                reducers);
    }
}
