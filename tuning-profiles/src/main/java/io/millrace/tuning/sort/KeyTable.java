package io.millrace.tuning.sort;

/** Finds the first record that has a given partition and key bytes. Open addressing, at most half full. */
final class KeyTable {
    private static final int FIRST_SLOTS = 1 << 10;

    private final Arena arena;
    /** A hash in the high half and an address in the low half; 0 if free. */
    private long[] slots = new long[FIRST_SLOTS];

    private int shift = Integer.numberOfLeadingZeros(FIRST_SLOTS) + 1;
    private int size;

    KeyTable(Arena arena) {
        this.arena = arena;
    }

    /** Differs for one key in two partitions, as the factor is odd. So the table need not hold partitions. */
    static int hash(byte[] bytes, int start, int length, int partition) {
        return Bytes.hash(bytes, start, length) + partition * 0x9E3779B1;
    }

    /** The memory in use while {@link #reserve} makes room for more keys. */
    long bytesToReserve(int keys) {
        return (long) slots.length * Long.BYTES * (mustGrowFor(keys) ? 3 : 1);
    }

    private boolean mustGrowFor(int keys) {
        return size + keys > slots.length / 2;
    }

    /** Makes room for up to a batch of keys. */
    void reserve(int keys) {
        if (!mustGrowFor(keys)) {
            return;
        }
        long[] old = slots;
        slots = new long[2 * old.length];
        shift--;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> Integer.SIZE) >>> shift;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = entry;
            }
        }
    }

    /**
     * Gives for each hash the address of a record that has it, if one is in the first two places to look, and else 0.
     * The loop has no branch to mispredict, so the processor waits for many cache lines at once.
     */
    void guess(int[] hashes, int[] addresses, int from, int to) {
        for (int i = from; i < to; i++) {
            int hash = hashes[i];
            int slot = hash >>> shift;
            int first = addressIf(slots[slot], hash);
            int second = addressIf(slots[(slot + 1) & (slots.length - 1)], hash);
            addresses[i] = first | (second & ((first - 1) >> 31));
        }
    }

    private static int addressIf(long entry, int hash) {
        long difference = (entry >>> Integer.SIZE) ^ Integer.toUnsignedLong(hash);
        return (int) (entry & ((difference - 1) >> 63));
    }

    /** Returns the address of the key's first record, or else a negative number for {@link #insert}. */
    int find(int hash, byte[] bytes, int start, int length) {
        for (int slot = hash >>> shift; ; slot = (slot + 1) & (slots.length - 1)) {
            long entry = slots[slot];
            if (entry == 0) {
                return ~slot;
            }
            if ((int) (entry >>> Integer.SIZE) == hash) {
                byte[] chunk = arena.chunkAt((int) entry);
                int at = Arena.offset((int) entry);
                if (Frame.keyLength(chunk, at) == length
                        && Bytes.equal(chunk, Frame.keyStart(chunk, at), bytes, start, length)) {
                    return (int) entry;
                }
            }
        }
    }

    void insert(int notFound, int hash, int address) {
        slots[~notFound] = (long) hash << Integer.SIZE | address;
        size++;
    }
}
