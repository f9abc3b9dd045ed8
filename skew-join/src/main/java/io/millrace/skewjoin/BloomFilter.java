package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.hash.KeyHasher;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.util.List;

/**
 * A set of keys that may say yes to a stranger, and never says no to a member. A key sets four bits of one word, so a
 * test costs one cache miss. At 16 bits a key about 0.5% of strangers pass, and at 4 bits about 18%.
 */
public final class BloomFilter {
    public static final int WANTED_BITS_PER_KEY = 16;
    public static final int MIN_BITS_PER_KEY = 4;

    /** How a filter travels: one row for each word. */
    public static final JoinSpec.Input WORDS = new JoinSpec.Input(List.of(DataType.BIGINT), List.of());

    /** Independent of the shuffle's hash and of every spill's. */
    private static final int HASH_LEVEL = -2;

    private final KeyHasher hasher;
    private final long[] words;
    private final int wordCount;

    private BloomFilter(List<DataType> keyTypes, long[] words, int wordCount) {
        this.hasher = new KeyHasher(keyTypes, HASH_LEVEL, 1);
        this.words = words;
        this.wordCount = wordCount;
    }

    /** The filter that a {@link #builder} pushed, which threads may share. */
    public BloomFilter(List<DataType> keyTypes, JoinTable words) {
        this(
                keyTypes,
                ((LongColumn) words.rows().column(0)).values(),
                words.rows().size());
    }

    /** Takes rows, and at the end pushes the words of the filter of their keys. */
    public static BatchSink builder(JoinSpec.Input input, int wordCount, BatchSink next) {
        BloomFilter filter = new BloomFilter(input.keyTypes(), new long[wordCount], wordCount);
        return new BatchSink() {
            @Override
            public void accept(Batch batch) {
                for (long hash : filter.hasher.hashes(batch.select(input.keys()))) {
                    filter.words[filter.word(hash)] |= bits(hash);
                }
            }

            @Override
            public void finish() throws IOException {
                next.accept(new Batch(wordCount, List.of(new LongColumn(wordCount, filter.words, null))));
                next.finish();
            }
        };
    }

    /** The rows whose key may be in the set. */
    public Batch keep(Batch batch, List<Integer> keys) {
        long[] hashes = hasher.hashes(batch.select(keys));
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = bits(hashes[row]) & ~words[word(hashes[row])];
        }
        int[] rows = new int[hashes.length];
        int count = 0;
        for (int row = 0; row < hashes.length; row++) {
            rows[count] = row;
            count += hashes[row] == 0 ? 1 : 0;
        }
        return count == batch.size() ? batch : batch.gather(rows, 0, count);
    }

    /** Passes on the rows that {@link #keep} does, and counts the others. */
    public BatchSink pruning(List<Integer> keys, Metrics metrics, BatchSink next) {
        return new BatchSink() {
            @Override
            public void accept(Batch batch) throws IOException {
                Batch kept = keep(batch, keys);
                metrics.add(Metric.PRUNED_ROWS, batch.size() - kept.size());
                if (kept.size() > 0) {
                    next.accept(kept);
                }
            }

            @Override
            public void finish() throws IOException {
                next.finish();
            }
        };
    }

    private int word(long hash) {
        return (int) (((hash >>> 32) * wordCount) >>> 32);
    }

    /** A shift uses the low six bits of its distance. */
    private static long bits(long hash) {
        int low = (int) hash;
        return 1L << low | 1L << (low >>> 6) | 1L << (low >>> 12) | 1L << (low >>> 18);
    }
}
