package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Batch;
import io.millrace.skewjoin.KeyHistogram;
import io.millrace.skewjoin.KeySample;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One input's keys, with the best sample of them so far. Nothing is read until it is asked for. */
final class SampledKeys {
    private final KeySampler sampler;
    private KeyReader reader;
    private @Nullable KeySample sample;

    SampledKeys(KeySampler sampler, KeyReader reader) {
        this.sampler = sampler;
        this.reader = reader;
    }

    KeySample sample() throws IOException {
        if (sample == null) {
            sample = reader.sample(sampler.rowsWanted(1));
        }
        return sample;
    }

    /** The share of the source's rows that the filters keep. */
    double selectivity() throws IOException {
        return sample().estimatedRows() / Math.max(reader.sourceRows(), 1);
    }

    void filter(UnaryOperator<Batch> filter) throws IOException {
        sample = sample().filtered(filter);
        reader = reader.filtered(filter);
    }

    /** Takes as large and as even a sample as this many reducers call for. */
    void resample(int reducers, KeyHistogram.Counts soFar) throws IOException {
        int rows = sampler.rowsWanted(reducers);
        if (soFar.isClustered() && reader.isCheap()) {
            sample = reader.sampleRowByRow(rows);
        } else if (!sample().isComplete() && rows > sampler.rowsWanted(1)) {
            sample = reader.sample(rows);
        }
    }

    /** Makes the counts exact, if that is cheap. */
    void count(KeyHistogram.Counts counts) throws IOException {
        if (!sample().isComplete() && reader.isCheap()) {
            reader.readAll(counts.census());
        }
    }
}
