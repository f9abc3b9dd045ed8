package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import java.util.List;
import org.apache.commons.math3.stat.interval.WilsonScoreInterval;

/** How often each sampled key occurs on the two sides of a join. Keys are numbered from zero. */
public final class KeyHistogram {
    private static final double CONFIDENCE = 0.99;

    private final KeyTable keys;
    private final Counts left;
    private final Counts right;

    public KeyHistogram(List<DataType> keyTypes, KeySample leftSample, KeySample rightSample) {
        keys = new KeyTable(keyTypes, 0);
        int mostKeys = leftSample.sampledRows() + rightSample.sampledRows();
        left = new Counts(leftSample, mostKeys);
        right = new Counts(rightSample, mostKeys);
    }

    int size() {
        return keys.size();
    }

    Batch keys(int[] ids) {
        return keys.keys(ids);
    }

    Counts side(Side side) {
        return side.of(left, right);
    }

    /** One side's counts. A key with a null in it matches nothing, and counts apart. */
    final class Counts {
        private final KeySample sample;
        private final int sampledRows;
        private final int[] countOfKey;
        private int nullKeys;

        private Counts(KeySample sample, int mostKeys) {
            this.sample = sample;
            this.sampledRows = sample.sampledRows();
            this.countOfKey = new int[mostKeys];
            for (Batch batch : sample.keys()) {
                int[] ids = keys.add(batch);
                boolean[] nulls = Columns.anyNull(batch.columns());
                for (int row = 0; row < ids.length; row++) {
                    if (nulls != null && nulls[row]) {
                        nullKeys++;
                    } else {
                        countOfKey[ids[row]]++;
                    }
                }
            }
        }

        /** Whether the input certainly holds this key. */
        boolean saw(int key) {
            return countOfKey[key] > 0;
        }

        boolean isComplete() {
            return sample.isComplete();
        }

        double totalRows() {
            return sample.estimatedRows();
        }

        double nullRows() {
            return nullKeys * sample.rowsPerSampledRow();
        }

        /**
         * A first sighting counts as one row, since every key of a unique column that is seen at all is seen once. An
         * unseen key is taken to have the one row that a foreign key would find.
         */
        double rows(int key) {
            int count = countOfKey[key];
            return isComplete() ? count : 1 + Math.max(count - 1, 0) * sample.rowsPerSampledRow();
        }

        /** The lower confidence bound of {@link #rows}. */
        double rowsAtLeast(int key) {
            if (isComplete() || countOfKey[key] < 2) {
                return rows(key);
            }
            double share = new WilsonScoreInterval()
                    .createInterval(sampledRows, countOfKey[key], CONFIDENCE)
                    .getLowerBound();
            return Math.min(rows(key), Math.max(countOfKey[key], share * totalRows()));
        }
    }
}
