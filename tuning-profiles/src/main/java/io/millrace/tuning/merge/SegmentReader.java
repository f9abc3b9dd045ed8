package io.millrace.tuning.merge;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.compress.CodecPool;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.mapred.IFileInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a segment in large blocks and leaves each record where it lies. The checksum is compared by the time {@link
 * #next} returns false. The buffer grows only for a record that is larger than it.
 */
public final class SegmentReader implements SortedRecords {
    /** Large enough to make system calls rare, and small enough to be in the cache still when its records are used. */
    public static final int BUFFER_BYTES = 128 << 10;

    private static final int COMPRESSED_BUFFER_BYTES = 64 << 10;
    private static final int LONGEST_HEADER_BYTES = 10;
    private static final int END_MARKER = -1;

    private final Segment segment;
    private final InputStream file;
    private final InputStream stored;
    private final InputStream raw;
    private @Nullable Decompressor decompressor;

    private byte[] buffer;
    private int position;
    private int limit;
    private long unreadBytes;

    private int keyStart;
    private int keyLength = -1;
    private int valueLength;
    private int previousKeyStart;
    /** Negative if the previous key is not in the buffer. */
    private int previousKeyLength = -1;

    public SegmentReader(Segment segment, @Nullable CompressionCodec codec, Configuration conf) throws IOException {
        this.segment = segment;
        unreadBytes = segment.rawLength();
        buffer = new byte[(int) Math.min(BUFFER_BYTES, unreadBytes)];
        file = segment.open(conf);
        try {
            stored = new IFileInputStream(file, segment.storedLength(), conf);
            decompressor = codec == null ? null : CodecPool.getDecompressor(codec);
            // As in Hadoop's reader, a codec without a decompressor means raw bytes.
            raw = codec == null || decompressor == null
                    ? stored
                    : codec.createInputStream(new BufferedInputStream(stored, COMPRESSED_BUFFER_BYTES), decompressor);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public boolean next() throws IOException {
        previousKeyStart = keyStart;
        previousKeyLength = keyLength;
        try {
            if (limit - position < LONGEST_HEADER_BYTES && unreadBytes > 0) {
                fill(Math.min(LONGEST_HEADER_BYTES, limit - position + unreadBytes));
            }
            keyLength = readLength();
            valueLength = readLength();
            if ((keyLength | valueLength) < 0) {
                finish();
                return false;
            }
            long recordBytes = (long) keyLength + valueLength;
            if (recordBytes > limit - position) {
                fill(recordBytes);
            }
        } catch (IOException e) {
            throw segment.unreadable(e);
        }
        keyStart = position;
        position += keyLength + valueLength;
        return true;
    }

    private int readLength() throws IOException {
        if (position < limit && buffer[position] >= 0) {
            return buffer[position++];
        }
        if (position == limit || WritableUtils.decodeVIntSize(buffer[position]) > limit - position) {
            throw new EOFException("it ends without its end marker");
        }
        int length = WritableComparator.readVInt(buffer, position);
        position += WritableUtils.decodeVIntSize(buffer[position]);
        return length;
    }

    /** Makes at least {@code needed} bytes follow {@link #position}. */
    private void fill(long needed) throws IOException {
        int kept = limit - position;
        if (needed > Math.min(kept + unreadBytes, Integer.MAX_VALUE)) {
            throw new EOFException("a record of " + needed + " bytes runs past its end");
        }
        byte[] target = needed > buffer.length ? new byte[(int) needed] : buffer;
        System.arraycopy(buffer, position, target, 0, kept);
        buffer = target;
        position = 0;
        limit = kept;
        previousKeyLength = -1;
        while (limit < needed) {
            int count = IOUtils.wrappedReadForCompressedData(
                    raw, buffer, limit, (int) Math.min(buffer.length - limit, unreadBytes));
            if (count < 0) {
                throw new EOFException("it ends " + unreadBytes + " bytes early");
            }
            limit += count;
            unreadBytes -= count;
        }
    }

    private void finish() throws IOException {
        if (keyLength != END_MARKER || valueLength != END_MARKER || position < limit || unreadBytes > 0) {
            throw new IOException("a record has a negative length");
        }
        // This reads what a codec left over, and so reaches the checksum.
        stored.close();
        close();
    }

    @Override
    public byte[] bytes() {
        return buffer;
    }

    @Override
    public int keyStart() {
        return keyStart;
    }

    @Override
    public int keyLength() {
        return keyLength;
    }

    @Override
    public int valueLength() {
        return valueLength;
    }

    @Override
    public boolean repeatsKey() {
        return keyLength == previousKeyLength
                && Arrays.equals(
                        buffer, keyStart, keyStart + keyLength, buffer, previousKeyStart, previousKeyStart + keyLength);
    }

    /** May be called more than once. */
    @Override
    public void close() throws IOException {
        CodecPool.returnDecompressor(decompressor);
        decompressor = null;
        file.close();
    }
}
