package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.block.EncodedRows;
import java.io.Serializable;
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

    /** Who finds the unmatched rows of one side of a grid. */
    public enum Padding {
        /** The side is not copied, so each row meets all its candidates in one cell. */
        BY_EVERY_CELL,
        /** Nobody: the join does not preserve the side, or each of its rows certainly has a match. */
        NEEDLESS,
        /**
         * Equal keys are enough to match, and every map deals its first row of the other side to that side's first part.
         * So the copy which meets that part is unmatched only if the other side lacks the key.
         */
        BY_FIRST_COPY,
        /** A copy may match in one cell only, so a {@link CopyCheck} gathers the cells' verdicts. */
        BY_COPY_CHECK
    }

    /**
     * The buckets of one key. Each side is dealt over its own parts and copied to all of the other's, so every pair of
     * rows meets in exactly one bucket.
     */
    public record Grid(
            int firstBucket, int leftParts, int rightParts, Side buildSide, Padding leftPadding, Padding rightPadding)
            implements Serializable {
        public int cells() {
            return leftParts * rightParts;
        }

        int parts(Side side) {
            return side == Side.LEFT ? leftParts : rightParts;
        }

        Padding padding(Side side) {
            return side.of(leftPadding, rightPadding);
        }

        boolean needsCopyCheck() {
            return leftPadding == Padding.BY_COPY_CHECK || rightPadding == Padding.BY_COPY_CHECK;
        }

        int bucket(Side side, int part, int copy) {
            return firstBucket + (side == Side.LEFT ? part * rightParts + copy : copy * rightParts + part);
        }

        boolean holdsFirstCopy(Side side, int bucket) {
            int cell = bucket - firstBucket;
            return (side == Side.LEFT ? cell % rightParts : cell / rightParts) == 0;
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

    /** Whether the join lacks some unmatched rows unless a {@link CopyCheck} supplies them. */
    public boolean needsCopyCheck() {
        return grids.stream().anyMatch(Grid::needsCopyCheck);
    }

    /** What one bucket owes to a join of this type. */
    public Duties duties(int bucket, JoinType type) {
        Duties duties = Duties.of(type);
        if (bucket >= hashBuckets) {
            Grid grid = gridOf(bucket);
            for (Side side : Side.values()) {
                boolean judges = grid.padding(side) == Padding.BY_EVERY_CELL
                        || (grid.padding(side) == Padding.BY_FIRST_COPY && grid.holdsFirstCopy(side, bucket));
                duties = judges ? duties : duties.with(side, Duties.Singles.NONE);
            }
        }
        return duties;
    }

    /** The planned keys, in the order of their grids. */
    public List<Batch> keys() {
        return grids.isEmpty() ? List.of() : new EncodedRows(keyBlocks).batches();
    }

    Grid gridOf(int bucket) {
        Grid wanted = new Grid(bucket, 0, 0, buildSide, Padding.NEEDLESS, Padding.NEEDLESS);
        int found = Collections.binarySearch(grids, wanted, Comparator.comparingInt(Grid::firstBucket));
        return grids.get(found >= 0 ? found : -found - 2);
    }
}
