package io.millrace.compression;

/** Where one piece of a file is decoded: straight into the caller's array if it fits, else into a buffer. */
final class Decoded {
    private static final byte[] NONE = new byte[0];

    private byte[] buffer = NONE;
    private byte[] offered = NONE;
    private int offeredFrom;
    private int offeredLength;
    private byte[] target = NONE;
    private int from;
    private int to;

    /** Lets {@link #reserve} use this part of an array, until the next {@link #moveTo}. */
    void offer(byte[] array, int offset, int length) {
        offered = array;
        offeredFrom = offset;
        offeredLength = length;
    }

    /** Drops what was held. The array has that much room from {@link #offset} on. */
    byte[] reserve(int length) {
        if (length <= offeredLength) {
            target = offered;
            from = offeredFrom;
        } else {
            if (buffer.length < length) {
                // Blocks differ a little in size, and each new largest should not cost a new buffer.
                buffer = new byte[length + length / 16];
            }
            target = buffer;
            from = 0;
        }
        to = from;
        return target;
    }

    byte[] array() {
        return target;
    }

    int offset() {
        return from;
    }

    int length() {
        return to - from;
    }

    void setLength(int length) {
        to = from + length;
    }

    void copyOf(byte[] source, int offset, int length) {
        System.arraycopy(source, offset, reserve(length), from, length);
        setLength(length);
    }

    /** Hands over as much as fits, and says how much that was. */
    int moveTo(byte[] array, int offset, int length) {
        int count = Math.min(length, length());
        if (target == buffer) {
            System.arraycopy(buffer, from, array, offset, count);
        }
        from += count;
        offer(NONE, 0, 0);
        return count;
    }
}
