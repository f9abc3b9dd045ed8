package io.millrace.jobs.lower;

import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.JoinTable;
import io.millrace.skewjoin.KeySample;
import io.millrace.skewjoin.Side;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One side of a join while it is being lowered. */
final class JoinOperand {
    private final Side side;
    private final JoinSpec.Input input;
    private final KeySampler sampler;

    /** As it came, which is what samples are taken from. */
    private final Flow original;

    private Flow flow;
    private @Nullable SampledKeys keys;
    private @Nullable StageResult stored;

    JoinOperand(Side side, JoinSpec spec, Flow flow, KeySampler sampler) {
        this.side = side;
        this.input = spec.input(side);
        this.sampler = sampler;
        this.original = flow;
        this.flow = side == Side.RIGHT && spec.needsOnlyRightKeys()
                ? flow.then(new Step.DropRepeats(input), flow.estimate())
                : flow;
    }

    Side side() {
        return side;
    }

    JoinSpec.Input input() {
        return input;
    }

    Flow flow() {
        return flow;
    }

    boolean isFiltered() {
        return original.hasMapStep(Step.Filter.class);
    }

    /** Null if they cannot be sampled. */
    @Nullable
    SampledKeys keys() throws IOException {
        if (keys == null) {
            keys = sampler.reader(original, input.keys())
                    .map(reader -> new SampledKeys(sampler, reader))
                    .orElse(null);
        }
        return keys;
    }

    double rows() {
        return flow.estimate().rows();
    }

    long tableBytes() {
        return stored == null
                ? JoinTable.peakBytes(
                        input, (long) rows(), (long) flow.estimate().bytes())
                : JoinTable.peakBytes(input, stored.rows(), stored.blockBytes());
    }

    /** Corrects the estimate of its rows from a sample, unless they have been counted. */
    void estimateFromSample() throws IOException {
        SampledKeys sampled = stored == null ? keys() : null;
        if (sampled == null) {
            return;
        }
        KeySample sample = sampled.sample();
        boolean dropsRepeats = flow.hasMapStep(Step.DropRepeats.class);
        flow = flow.withRows(dropsRepeats ? sample.distinctKeysAtMost(input.keyTypes()) : sample.estimatedRows());
    }

    void prune(Step filter, long filterBytes, double passingShare) {
        flow = flow.then(filter, flow.estimate().withRows(rows() * passingShare))
                .holding(filterBytes);
    }

    /** Runs the side into block files, unless that has happened. From then on it is read from those. */
    StageResult store(Stages stages, boolean inDriver) throws IOException {
        if (stored == null) {
            Flow named = flow.named("collect the " + side + " side");
            flow = inDriver ? stages.collected(named) : stages.stored(named);
            stored = flow.result().orElseThrow();
        }
        return stored;
    }
}
