package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.stat.interval.ConfidenceInterval;
import org.apache.commons.math3.stat.interval.WilsonScoreInterval;
import org.jspecify.annotations.Nullable;

/** How often each sampled key occurs on the two sides of a join. Keys are numbered from zero. */
public final class KeyHistogram {
    /** Of the bounds on a key's share. */
    public static final double CONFIDENCE = 0.99;

    /** Shorter stretches of one key happen by chance. */
    private static final int MIN_CLUSTER_ROWS = 16;

    private final List<DataType> keyTypes;
    private final KeyTable keys;
    private final Counts left;
    private final Counts right;

    public KeyHistogram(List<DataType> keyTypes, KeySample leftSample, KeySample rightSample) {
        int mostKeys = leftSample.sampledRows() + rightSample.sampledRows();
        this.keyTypes = List.copyOf(keyTypes);
        this.keys = new KeyTable(keyTypes, mostKeys);
        this.left = new Counts(leftSample, mostKeys);
        this.right = new Counts(rightSample, mostKeys);
    }

    public Batch keys(int[] ids) {
        return keys.keys(ids);
    }

    public Counts side(Side side) {
        return side.of(left, right);
    }

    List<DataType> keyTypes() {
        return keyTypes;
    }

    /** The keys that occur more than once on a side, as far as can be told. */
    public int[] frequentKeys() {
        int[] frequent = new int[keys.size()];
        int count = 0;
        for (int key = 0; key < frequent.length; key++) {
            frequent[count] = key;
            count += left.isFrequent(key) || right.isFrequent(key) ? 1 : 0;
        }
        return Arrays.copyOf(frequent, count);
    }

    /** One side's counts. A key with a null in it matches nothing, and counts apart. */
    public final class Counts {
        private final KeySample sample;
        private final int sampledRows;
        private final int runRows;
        private final int[] countOfKey;

        /** Whether a key was seen in more than one run. What one run holds says nothing about the rows elsewhere. */
        private final boolean[] isWidespread;

        private int nullKeys;
        private int longestStretch;
        private long @Nullable [] exactRows;
        private double totalRows;

        private Counts(KeySample sample, int mostKeys) {
            this.sample = sample;
            this.sampledRows = sample.sampledRows();
            this.runRows = (int) Math.ceil((double) sampledRows / sample.runs());
            this.totalRows = sample.estimatedRows();
            this.countOfKey = new int[mostKeys];
            this.isWidespread = new boolean[mostKeys];
            int[] firstPosition = new int[mostKeys];
            int position = 0;
            int previous = -1;
            int stretch = 0;
            for (Batch batch : sample.keys()) {
                int[] ids = keys.add(batch);
                boolean[] nulls = Columns.anyNull(batch.columns());
                for (int row = 0; row < ids.length; row++, position++) {
                    int key = ids[row];
                    if (nulls != null && nulls[row]) {
                        nullKeys++;
                        continue;
                    }
                    if (countOfKey[key]++ == 0) {
                        firstPosition[key] = position;
                    }
                    isWidespread[key] = position - firstPosition[key] >= runRows;
                    stretch = key == previous ? stretch + 1 : 1;
                    longestStretch = Math.max(longestStretch, stretch);
                    previous = key;
                }
            }
        }

        /** Whether single keys fill much of a run, so that others as large may lie between the runs. */
        public boolean isClustered() {
            return !sample.isComplete() && runRows > 1 && longestStretch >= Math.max(MIN_CLUSTER_ROWS, runRows / 2);
        }

        /** Takes all the keys of this side. Once it is finished, the sampled keys' counts are exact. */
        public BatchSink census() {
            long[] rows = new long[keys.size()];
            KeyTable.Cursor finder = keys.finder();
            return new BatchSink() {
                private long total;

                @Override
                public void accept(Batch batch) {
                    total += batch.size();
                    for (int key : finder.ids(batch)) {
                        if (key >= 0) {
                            rows[key]++;
                        }
                    }
                }

                @Override
                public void finish() {
                    exactRows = rows;
                    totalRows = (double) total;
                }
            };
        }

        public double totalRows() {
            return totalRows;
        }

        public Share nullShare() {
            return shareOfSample(nullKeys);
        }

        public Share share(int key) {
            if (exactRows == null) {
                return shareOfSample(countOfKey[key]);
            }
            double share = exactRows[key] / Math.max(totalRows, 1);
            return new Share(share, share, share);
        }

        /** Whether the input certainly holds this key. */
        boolean holds(int key) {
            return sample.isCertain() && countOfKey[key] > 0;
        }

        double nullRows() {
            return nullKeys * sample.rowsPerSampledRow();
        }

        /**
         * A first sighting counts as one row, since every key of a unique column that is seen at all is seen once. An
         * unseen key is taken to have the one row that a foreign key would find.
         */
        public double rows(int key) {
            if (exactRows != null) {
                return (double) exactRows[key];
            }
            int count = countOfKey[key];
            if (sample.isComplete()) {
                return count;
            }
            return isWidespread[key] ? 1 + (count - 1) * sample.rowsPerSampledRow() : Math.max(count, 1);
        }

        /** The lower confidence bound of {@link #rows}. */
        double rowsAtLeast(int key) {
            return isWidespread[key]
                    ? Math.min(rows(key), Math.max(countOfKey[key], share(key).atLeast() * totalRows()))
                    : rows(key);
        }

        private boolean isFrequent(int key) {
            return (exactRows != null || sample.isComplete()) ? rows(key) > 1 : isWidespread[key];
        }

        /** In clustered input each run, not each row, is one trial. */
        private Share shareOfSample(int count) {
            double share = (double) count / Math.max(sampledRows, 1);
            if (sample.isComplete() || sampledRows == 0) {
                return new Share(share, share, sample.isComplete() ? share : 1);
            }
            int trials = isClustered() ? sample.runs() : sampledRows;
            ConfidenceInterval bounds =
                    new WilsonScoreInterval().createInterval(trials, (int) Math.round(share * trials), CONFIDENCE);
            return new Share(
                    share,
                    Math.max(0, Math.min(share, bounds.getLowerBound())),
                    Math.min(1, Math.max(share, bounds.getUpperBound())));
        }
    }
}
