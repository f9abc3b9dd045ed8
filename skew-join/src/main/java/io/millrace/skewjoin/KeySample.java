package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import java.util.List;

/**
 * The keys of a sample of one input, after its filter.
 *
 * @param rowsPerSampledRow how many input rows each sampled row stands for: 1 when the whole input was read
 */
public record KeySample(List<Batch> keys, double rowsPerSampledRow) {
    public KeySample {
        keys = List.copyOf(keys);
    }

    public int sampledRows() {
        return keys.stream().mapToInt(Batch::size).sum();
    }

    public boolean isComplete() {
        return rowsPerSampledRow <= 1;
    }

    /** The input's rows after its filter. A partial sample that kept nothing does not prove that there are none. */
    public double estimatedRows() {
        return Math.max(sampledRows(), isComplete() ? 0 : 1) * rowsPerSampledRow;
    }
}
