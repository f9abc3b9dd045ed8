package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.block.BlockFileReader;
import io.millrace.columnar.block.BlockFileWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Where each row of a shuffled join goes. The driver fixes it, so every attempt of every map routes alike.
 *
 * <p>The first buckets take ordinary keys by hash. Each planned key then has a grid of buckets of its own.
 *
 * @param keyBlocks the planned keys, in the order of {@code grids}, as a block file
 * @param buildSide the side that a hashed bucket holds in memory
 */
public record SplitPlan(int hashBuckets, Side buildSide, List<Grid> grids, byte[] keyBlocks, int[] reducerOfBucket)
        implements Serializable {
    public SplitPlan {
        grids = List.copyOf(grids);
    }

    /**
     * The buckets of one key. Each side is dealt over its own parts and copied to all of the other's, so every pair of
     * rows meets in exactly one bucket.
     *
     * <p>A preserved side is copied only if the key is known to exist on the other, and then nothing is padded.
     */
    public record Grid(int firstBucket, int leftParts, int rightParts, Side buildSide) implements Serializable {
        public int cells() {
            return leftParts * rightParts;
        }

        int parts(Side side) {
            return side == Side.LEFT ? leftParts : rightParts;
        }

        int bucket(Side side, int part, int copy) {
            return firstBucket + (side == Side.LEFT ? part * rightParts + copy : copy * rightParts + part);
        }
    }

    /** Hashes every key. */
    public static SplitPlan unsplit(int reducers, int bucketsPerReducer, Side buildSide) {
        int[] reducerOfBucket = new int[reducers * bucketsPerReducer];
        Arrays.setAll(reducerOfBucket, bucket -> bucket % reducers);
        return new SplitPlan(reducerOfBucket.length, buildSide, List.of(), new byte[0], reducerOfBucket);
    }

    public int bucketCount() {
        return reducerOfBucket.length;
    }

    public Side buildSide(int bucket) {
        return bucket < hashBuckets ? buildSide : gridOf(bucket).buildSide();
    }

    /** The join to run in one bucket. */
    public JoinSpec specOf(int bucket, JoinSpec whole) {
        boolean copiesLeft = bucket >= hashBuckets && gridOf(bucket).rightParts() > 1;
        return copiesLeft ? whole.withType(JoinType.INNER) : whole;
    }

    /** The planned keys, in the order of their grids. */
    public List<Batch> keys() {
        List<Batch> keys = new ArrayList<>();
        if (!grids.isEmpty()) {
            try (BatchReader reader = new BlockFileReader(new ByteArrayInputStream(keyBlocks), keyBlocks.length)) {
                reader.drainTo(keys::add);
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }
        return keys;
    }

    static byte[] encode(Batch keys) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            BlockFileWriter writer = new BlockFileWriter(bytes);
            writer.accept(keys);
            writer.finish();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    private Grid gridOf(int bucket) {
        int found = Collections.binarySearch(
                grids, new Grid(bucket, 0, 0, buildSide), Comparator.comparingInt(Grid::firstBucket));
        return grids.get(found >= 0 ? found : -found - 2);
    }
}
