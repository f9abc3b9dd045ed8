package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The keys of a sample of one input, after its filter, in the input's order.
 *
 * @param rowsPerSampledRow how many input rows each sampled row stands for: 1 when the whole input was read
 * @param runs about how many runs of neighbouring rows it was read in
 * @param isCertain whether the input certainly holds every sampled key
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public record KeySample(List<Batch> keys, double rowsPerSampledRow, int runs, boolean isCertain) {
    /** The sample of an input that has no rows. */
    public static final KeySample EMPTY = new KeySample(List.of(), 1, 1, true);

    private static final int DEFAULT_ROWS = 100_000;
    private static final int MAX_ROWS = 2_000_000;

    /** A reducer's load is then known to about 2%. */
    private static final int ROWS_PER_REDUCER = 2000;

    public KeySample {
        keys = List.copyOf(keys);
    }

    /**
     * The rows to sample from each side for a plan with this many reducers.
     *
     * @hidden
     */
    public static int rowsWanted(int reducers) {
        return (int) Math.max(DEFAULT_ROWS, Math.min(MAX_ROWS, (long) ROWS_PER_REDUCER * reducers));
    }

    /** The number of keys in the sample. */
    public int sampledRows() {
        return keys.stream().mapToInt(Batch::size).sum();
    }

    /** Whether the whole input was read. */
    public boolean isComplete() {
        return rowsPerSampledRow <= 1;
    }

    /** The input's rows after its filter. A partial sample that kept nothing does not prove that there are none. */
    public double estimatedRows() {
        return Math.max(sampledRows(), isComplete() ? 0 : 1) * rowsPerSampledRow;
    }

    /**
     * The share of sampled keys that were new bounds the share of new keys in the whole input.
     *
     * @hidden
     */
    public double distinctKeysAtMost(List<DataType> keyTypes) {
        return table(keyTypes).size() * rowsPerSampledRow;
    }

    /**
     * The share of the sampled rows whose key is in the other sample.
     *
     * @hidden
     */
    public double shareFoundIn(KeySample other, List<DataType> keyTypes) {
        KeyTable.Cursor finder = other.table(keyTypes).finder();
        long found = 0;
        for (Batch batch : keys) {
            for (int key : finder.ids(batch)) {
                found += key >= 0 ? 1 : 0;
            }
        }
        return (double) found / Math.max(sampledRows(), 1);
    }

    /**
     * The share of the sampled rows that have the most frequent key, null included.
     *
     * @hidden
     */
    public double largestShare(List<DataType> keyTypes) {
        KeyTable table = new KeyTable(keyTypes, 0);
        int[] rowsOfKey = new int[sampledRows()];
        int most = 0;
        for (Batch batch : keys) {
            for (int key : table.add(batch)) {
                most = Math.max(most, ++rowsOfKey[key]);
            }
        }
        return rowsOfKey.length == 0 ? 1 : (double) most / rowsOfKey.length;
    }

    private KeyTable table(List<DataType> keyTypes) {
        KeyTable table = new KeyTable(keyTypes, 0);
        keys.forEach(table::add);
        return table;
    }

    /**
     * The sample of the same input after one more filter.
     *
     * @hidden
     */
    public KeySample filtered(UnaryOperator<Batch> filter) {
        return new KeySample(
                keys.stream().map(filter).filter(batch -> batch.size() > 0).toList(),
                rowsPerSampledRow,
                runs,
                isCertain);
    }
}
