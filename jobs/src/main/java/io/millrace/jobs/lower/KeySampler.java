package io.millrace.jobs.lower;

import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.KeySample;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;

/** Samples the keys at the end of a flow that is still on the map side. */
final class KeySampler {
    private final Configuration conf;
    private final OptionalLong givenRows;

    KeySampler(Configuration conf) {
        this.conf = conf;
        this.givenRows = Settings.SAMPLE_ROWS.get(conf);
    }

    /** Whether the flow only reads, filters and projects a table, so that any of its columns can be sampled. */
    static boolean canSample(Flow flow) {
        return flow.hasOneInput()
                && flow.onlyInput().source() instanceof Source.OfTable
                && flow.onlyInput().steps().stream().allMatch(Step.Stateless.class::isInstance);
    }

    /** The flow must be one that {@link #canSample} accepts. */
    KeySample sample(Flow flow, List<Integer> keys) throws IOException {
        return reader(flow, keys).orElseThrow().sample(rowsWanted(1));
    }

    /** Absent if only running the flow can give these keys. */
    Optional<KeyReader> reader(Flow flow, List<Integer> keys) throws IOException {
        return flow.hasOneInput() ? KeyReader.of(conf, flow, keys) : Optional.empty();
    }

    int rowsWanted(int reducers) {
        return (int) givenRows.orElse(KeySample.rowsWanted(reducers));
    }

    /** A size that the user gave is a limit on what the driver reads. */
    boolean mayReadMore() {
        return givenRows.isEmpty();
    }

    Configuration conf() {
        return conf;
    }
}
