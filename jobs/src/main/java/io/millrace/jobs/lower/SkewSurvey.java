package io.millrace.jobs.lower;

import io.millrace.columnar.type.DataType;
import io.millrace.formats.Parallel;
import io.millrace.skewjoin.KeyHistogram;
import io.millrace.skewjoin.KeySample;
import io.millrace.skewjoin.Side;
import io.millrace.skewjoin.SplitPlanner;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Looks for skew in the keys of a join's sides. It starts with a small sample of each, and looks closer only if they show
 * skew that has to be spread over many reducers, so that even data pays next to nothing.
 */
final class SkewSurvey {
    /** Over so few reducers, the first samples already balance the load. */
    private static final int FEW_REDUCERS = 8;

    private final KeySampler sampler;
    private final List<DataType> keyTypes;
    private final Map<Side, SampledKeys> sides;
    private final Function<KeyHistogram, SplitPlanner> planners;
    private KeyHistogram histogram;
    private SplitPlanner planner;

    private interface Look {
        void at(SampledKeys keys, Side side) throws IOException;
    }

    /** A side that is left out counts as empty. */
    SkewSurvey(
            KeySampler sampler,
            List<DataType> keyTypes,
            Map<Side, SampledKeys> sides,
            Function<KeyHistogram, SplitPlanner> planners)
            throws IOException {
        this.sampler = sampler;
        this.keyTypes = keyTypes;
        this.sides = new EnumMap<>(sides);
        this.planners = planners;
        onEachSide((keys, side) -> keys.sample());
        this.histogram = newHistogram();
        this.planner = planners.apply(histogram);
    }

    KeyHistogram histogram() {
        return histogram;
    }

    KeySample sample(Side side) throws IOException {
        SampledKeys keys = sides.get(side);
        return keys == null ? KeySample.EMPTY : keys.sample();
    }

    double estimatedOutputRows() {
        return planner.estimatedOutputRows();
    }

    SplitPlanner.Result plan(int reducers, int minBucketsPerReducer, Side buildSide) throws IOException {
        SplitPlanner.Result first = planner.plan(reducers, minBucketsPerReducer, buildSide);
        boolean mayHideKeys = histogram.side(Side.LEFT).isClustered()
                || histogram.side(Side.RIGHT).isClustered();
        if (reducers <= FEW_REDUCERS || !sampler.mayReadMore() || (first.isEven() && !mayHideKeys)) {
            return first;
        }
        onEachSide((keys, side) -> keys.resample(reducers, histogram.side(side)));
        histogram = newHistogram();
        onEachSide((keys, side) -> keys.count(histogram.side(side)));
        planner = planners.apply(histogram);
        return planner.plan(reducers, minBucketsPerReducer, buildSide);
    }

    private KeyHistogram newHistogram() throws IOException {
        return new KeyHistogram(keyTypes, sample(Side.LEFT), sample(Side.RIGHT));
    }

    private void onEachSide(Look look) throws IOException {
        Parallel.map(List.copyOf(sides.entrySet()), sides.size(), side -> {
            look.at(side.getValue(), side.getKey());
            return side;
        });
    }
}
