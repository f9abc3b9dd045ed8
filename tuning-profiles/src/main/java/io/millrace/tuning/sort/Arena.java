package io.millrace.tuning.sort;

/**
 * Memory that grows a chunk at a time and never moves. An address is a chunk's number and an offset in it, in 31 bits.
 * Later writes have higher addresses.
 */
final class Arena {
    private static final int OFFSET_BITS = 22;
    private static final int MOST_CHUNKS = 1 << (Integer.SIZE - 1 - OFFSET_BITS);
    private static final int SMALLEST_CHUNK_BYTES = 64 << 10;
    /** Leaves room for the array's header, so that a chunk does not run over into one more region of the heap. */
    private static final int ARRAY_OVERHEAD_BYTES = 64;

    private final byte[][] chunks = new byte[MOST_CHUNKS][];
    private final int[] ends = new int[MOST_CHUNKS];
    private final int largestChunkBytes;
    private int last = -1;
    private int end;
    private int limit;
    private long bytes;

    Arena(long budgetBytes) {
        long share = Long.highestOneBit(budgetBytes / 32);
        largestChunkBytes = (int) Math.max(SMALLEST_CHUNK_BYTES, Math.min(share, 1 << OFFSET_BITS));
    }

    static int offset(int address) {
        return address & ((1 << OFFSET_BITS) - 1);
    }

    static int address(int chunk, int offset) {
        return chunk << OFFSET_BITS | offset;
    }

    byte[] chunkAt(int address) {
        return chunks[address >>> OFFSET_BITS];
    }

    int chunkCount() {
        return last + 1;
    }

    int endOf(int chunk) {
        return chunk == last ? end : ends[chunk];
    }

    long bytes() {
        return bytes;
    }

    /** The most that writes of this total length can add to {@link #bytes}, if there is one or they are small. */
    long mostGrowth(int length) {
        if (length <= limit - end) {
            return 0;
        }
        return last + 1 == MOST_CHUNKS ? Integer.MAX_VALUE : Math.max(nextChunkBytes(), length) + (long) Bytes.SLACK;
    }

    /** Returns an address with this much room after it. {@link #commit} says how much was used. */
    int reserve(int length) {
        if (length > limit - end) {
            addChunk(length);
        }
        return address(last, end);
    }

    void commit(int endOffset) {
        end = endOffset;
    }

    private void addChunk(int length) {
        int usual = nextChunkBytes();
        if (last >= 0) {
            ends[last] = end;
        }
        // Large records tend to be alike, and a chunk that holds a whole number of them wastes nothing.
        limit = length > RecordBatch.FULL_BYTES * 2 ? Math.max(1, usual / length) * length : usual;
        end = 0;
        chunks[++last] = new byte[limit + Bytes.SLACK];
        bytes += limit + Bytes.SLACK;
    }

    private int nextChunkBytes() {
        long doubled = Long.highestOneBit(bytes + SMALLEST_CHUNK_BYTES);
        return (int) Math.min(doubled, largestChunkBytes) - ARRAY_OVERHEAD_BYTES;
    }
}
