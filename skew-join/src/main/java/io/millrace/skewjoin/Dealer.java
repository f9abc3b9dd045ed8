package io.millrace.skewjoin;

/**
 * Deals one split's rows of the planned keys, and those with null keys, in turn. The turn follows from the row's position
 * in the split alone, so a second attempt of a map deals as the first did, whatever its memory.
 */
final class Dealer {
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final Side side;
    private final int hashBuckets;
    private final SplitPlan.Grid[] gridOfKey;
    private final int[] nextPartOfKey;
    private final boolean[] owesFirstPart;
    private int nextNullBucket;

    /** {@code gridOfKey} is by the caller's own numbers for the keys. */
    Dealer(Side side, int hashBuckets, SplitPlan.Grid[] gridOfKey, int splitIndex) {
        this.side = side;
        this.hashBuckets = hashBuckets;
        this.gridOfKey = gridOfKey;
        this.nextPartOfKey = new int[gridOfKey.length];
        this.owesFirstPart = new boolean[gridOfKey.length];
        this.nextNullBucket = stagger(splitIndex, hashBuckets);
        for (int key = 0; key < gridOfKey.length; key++) {
            nextPartOfKey[key] = stagger(splitIndex, gridOfKey[key].parts(side));
            owesFirstPart[key] = gridOfKey[key].padding(side.other()) == SplitPlan.Padding.BY_FIRST_COPY;
        }
    }

    /** Spreads the splits' starts evenly, however many there are, so that their remainders do not pile up. */
    private static int stagger(int splitIndex, int places) {
        return (int) ((Integer.toUnsignedLong(splitIndex * GOLDEN_RATIO) * places) >>> 32);
    }

    SplitPlan.Grid grid(int key) {
        return gridOfKey[key];
    }

    /** The part for the next row of this key. */
    int nextPart(int key) {
        if (owesFirstPart[key]) {
            owesFirstPart[key] = false;
            return 0;
        }
        int part = nextPartOfKey[key];
        nextPartOfKey[key] = part + 1 == gridOfKey[key].parts(side) ? 0 : part + 1;
        return part;
    }

    int nextNullBucket() {
        nextNullBucket = nextNullBucket + 1 == hashBuckets ? 0 : nextNullBucket + 1;
        return nextNullBucket;
    }
}
