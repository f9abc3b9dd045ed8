package io.millrace.formats.parquet.read;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Hands the large buffers of one piece's pages on to the next piece. Some writers make pages of 100 MB, and new buffers
 * for those would each be cleared, copied by the collector and then left for a full collection. For one thread.
 */
final class PageBuffers {
    private static final int LARGE_BYTES = 64 << 10;

    private List<byte[]> lent = new ArrayList<>();

    /** In order of size. */
    private List<byte[]> spare = new ArrayList<>();

    /** A buffer for this many bytes and a slice's padding: the given one if it will do, else another with any content. */
    byte[] withRoom(byte[] buffer, int length) {
        if (holds(buffer, length)) {
            return buffer;
        }
        if (length < LARGE_BYTES) {
            return allocate(length);
        }
        lent.remove(buffer);
        byte[] larger = take(length);
        lent.add(larger);
        return larger;
    }

    /** Nothing reads the buffers that were handed out any more. */
    void recycle() {
        spare = lent;
        spare.sort(Comparator.comparingInt(buffer -> buffer.length));
        lent = new ArrayList<>();
    }

    private byte[] take(int length) {
        int fitting = 0;
        while (fitting < spare.size() && !holds(spare.get(fitting), length)) {
            fitting++;
        }
        if (fitting < spare.size() && spare.get(fitting).length / 2 <= length) {
            return spare.remove(fitting);
        }
        // The new buffer takes the place of one that is nearly large enough.
        if (fitting > 0 && spare.get(fitting - 1).length >= length / 2) {
            spare.remove(fitting - 1);
        }
        return allocate(length);
    }

    private static boolean holds(byte[] buffer, int length) {
        return length <= buffer.length - Slice.PADDING;
    }

    private static byte[] allocate(int length) {
        return Slice.allocate((long) length + Math.min(length / 8, 1 << 20)).bytes();
    }
}
