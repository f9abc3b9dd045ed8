package io.millrace.columnar.hash;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.List;

/** Spreads keys over buckets by value, never by dictionary code, so that equal keys meet whatever their encoding. */
public final class KeyHasher {
    private static final long NULL_WORD = 0x2545F4914F6CDD1DL;

    private final List<DataType> types;
    private final long seed;
    private final int bucketCount;

    /** Hashers of different {@code level} are independent, so a bucket of one level can be split by the next. */
    public KeyHasher(List<DataType> types, int level, int bucketCount) {
        this.types = List.copyOf(types);
        this.seed = Hashing.mix(level + 1L);
        this.bucketCount = bucketCount;
    }

    public int[] buckets(Batch keys) {
        int[] buckets = new int[keys.size()];
        if (bucketCount == 1) {
            return buckets;
        }
        long[] hashes = hashes(keys);
        for (int row = 0; row < buckets.length; row++) {
            buckets[row] = bucketOf(hashes[row]);
        }
        return buckets;
    }

    /** The bucket of one key whose only column is a string or binary. */
    public int bucket(byte[] bytes, int from, int to) {
        return bucketOf(Hashing.mix(seed + Hashing.ofBytes(bytes, from, to)));
    }

    /** The 64 bits that each row's bucket is taken from. */
    public long[] hashes(Batch keys) {
        long[] hashes = new long[keys.size()];
        Arrays.fill(hashes, seed);
        for (Column part : KeyParts.split(types, keys.columns())) {
            long[] words = words(part);
            boolean[] nulls = part.nulls();
            for (int row = 0; row < hashes.length; row++) {
                hashes[row] = Hashing.mix(hashes[row] + (nulls != null && nulls[row] ? NULL_WORD : words[row]));
            }
        }
        return hashes;
    }

    private int bucketOf(long hash) {
        return (int) (((hash >>> 32) * bucketCount) >>> 32);
    }

    private static long[] words(Column part) {
        if (part instanceof LongColumn longs) {
            return longs.values();
        }
        if (part instanceof DictionaryColumn coded && coded.dictionary().size() < coded.size()) {
            LongColumn entries = new LongColumn(coded.dictionary().size(), words(coded.dictionary()), null);
            return entries.gather(coded.codes(), 0, coded.size()).values();
        }
        int[] codes = part instanceof DictionaryColumn coded ? coded.codes() : null;
        BytesColumn strings = part instanceof DictionaryColumn coded ? coded.dictionary() : (BytesColumn) part;
        int[] offsets = strings.offsets();
        long[] words = new long[part.size()];
        for (int row = 0; row < words.length; row++) {
            int entry = codes == null ? row : codes[row];
            words[row] = Hashing.ofBytes(strings.bytes(), offsets[entry], offsets[entry + 1]);
        }
        return words;
    }
}
