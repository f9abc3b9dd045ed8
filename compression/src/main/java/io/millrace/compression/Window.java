package io.millrace.compression;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.hadoop.fs.Seekable;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over compressed input, with the bytes just ahead of it in one array. The array grows only as bytes arrive,
 * so a length that the input merely declares allocates nothing. Loading may move the bytes and replace the array.
 */
final class Window {
    private static final int READ_AHEAD_BYTES = 4096;
    private static final int STEP_BYTES = 64 * 1024;

    private final InputStream in;
    private final @Nullable Seekable file;
    private byte[] bytes = new byte[2 * READ_AHEAD_BYTES];
    private long arrayPosition;
    private int cursor;
    private int filled;

    private Window(InputStream in, @Nullable Seekable file) {
        this.in = in;
        this.file = file;
    }

    /** Reads on from wherever the stream is, and cannot {@link #seek}. */
    static Window sequential(InputStream in) {
        return new Window(in, null);
    }

    static Window seekable(InputStream in) throws IOException {
        if (in instanceof Seekable file) {
            return new Window(in, file);
        }
        throw new IOException("Reading a split needs a Seekable stream, which " + in.getClass() + " is not");
    }

    byte[] array() {
        return bytes;
    }

    /** Where the cursor is in {@link #array}. */
    int offset() {
        return cursor;
    }

    long position() {
        return arrayPosition + cursor;
    }

    /** How many bytes ahead of the cursor are in the array. */
    int loaded() {
        return filled - cursor;
    }

    /** Loads that many bytes ahead of the cursor, or all that remain; says whether there were enough. */
    boolean has(int count) throws IOException {
        return loaded() >= count || load(count);
    }

    void require(int count) throws IOException {
        if (!has(count)) {
            throw Damage.cutShort();
        }
    }

    /** Loads a fair amount if nothing is loaded, and says how much is: 0 only at the end of the input. */
    int loadSome() throws IOException {
        if (loaded() == 0) {
            load(STEP_BYTES);
        }
        return loaded();
    }

    int unsignedByte(int ahead) {
        return bytes[cursor + ahead] & 0xff;
    }

    int littleEndian(int ahead, int width) {
        int value = 0;
        for (int i = width - 1; i >= 0; i--) {
            value = value << 8 | unsignedByte(ahead + i);
        }
        return value;
    }

    int bigEndianInt(int ahead) {
        return Integer.reverseBytes(littleEndian(ahead, Integer.BYTES));
    }

    boolean startsWith(byte[] magic) throws IOException {
        return has(magic.length) && Arrays.equals(bytes, cursor, cursor + magic.length, magic, 0, magic.length);
    }

    /** Moves over loaded bytes. */
    void advance(int count) {
        cursor += count;
    }

    /** Moves over bytes by reading them. */
    void discard(long count) throws IOException {
        for (long left = count; left > 0; ) {
            require(1);
            int step = (int) Math.min(left, loaded());
            advance(step);
            left -= step;
        }
    }

    /** Moves over at least one byte by seeking; says whether the file is that long. */
    boolean jump(long count) throws IOException {
        seek(position() + count - 1);
        if (!has(1)) {
            return false;
        }
        advance(1);
        return true;
    }

    /** Moves to the next byte of that value; says whether there is one before the position {@code limit}. */
    boolean find(byte value, long limit) throws IOException {
        while (position() < limit && loadSome() > 0) {
            int stop = cursor + (int) Math.min(loaded(), limit - position());
            byte[] array = bytes;
            for (int i = cursor; i < stop; i++) {
                if (array[i] == value) {
                    cursor = i;
                    return true;
                }
            }
            cursor = stop;
        }
        return false;
    }

    void seek(long position) {
        long index = position - arrayPosition;
        if (index >= 0 && index <= filled) {
            cursor = (int) index;
        } else {
            forgetAndCountFrom(position);
        }
    }

    void forgetAndCountFrom(long position) {
        arrayPosition = position;
        cursor = 0;
        filled = 0;
    }

    private boolean load(int count) throws IOException {
        if (cursor > 0) {
            filled -= cursor;
            System.arraycopy(bytes, cursor, bytes, 0, filled);
            arrayPosition += cursor;
            cursor = 0;
        }
        if (file != null && file.getPos() != arrayPosition + filled) {
            try {
                file.seek(arrayPosition + filled);
            } catch (EOFException pastTheEnd) {
                return false;
            }
        }
        while (filled < count) {
            if (filled == bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.max(2 * filled, Math.min(count + count / 8, 32 * filled)));
            }
            // Little is read ahead, since what is left over must be moved before the next block is loaded.
            int read = in.read(bytes, filled, Math.min(bytes.length, count + READ_AHEAD_BYTES) - filled);
            if (read < 0) {
                return false;
            }
            filled += read;
        }
        return true;
    }
}
