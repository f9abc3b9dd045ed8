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
 * #next} returns false. The buffer grows only for a key that is larger than it.
 */
public final class SegmentReader implements SortedRecords {
    /** Large enough to make system calls rare, and small enough to be in the cache still when its records are used. */
    public static final int BUFFER_BYTES = 128 << 10;

    private static final int COMPRESSED_BUFFER_BYTES = 64 << 10;
    private static final int LONGEST_HEADER_BYTES = 10;
    private static final int END_MARKER = -1;
    private static final byte[] NO_SPARE = {};

    private final Segment segment;
    private final InputStream file;
    private final InputStream stored;
    private final InputStream raw;
    private @Nullable Decompressor decompressor;

    private byte[] buffer;
    private int position;
    private int limit;
    private long unreadBytes;

    private boolean valueIsUnread;
    /** Holds the current record if the buffer cannot. */
    private byte @Nullable [] largeRecord;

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
        if (!nextKey()) {
            return false;
        }
        readValue(NO_SPARE);
        return true;
    }

    @Override
    public boolean nextKey() throws IOException {
        previousKeyStart = keyStart;
        previousKeyLength = keyLength;
        if (largeRecord != null) {
            largeRecord = null;
            previousKeyLength = -1;
        }
        try {
            if (limit - position < LONGEST_HEADER_BYTES && unreadBytes > 0) {
                fill((int) Math.min(LONGEST_HEADER_BYTES, limit - position + unreadBytes));
            }
            keyLength = readLength();
            valueLength = readLength();
            if ((keyLength | valueLength) < 0) {
                finish();
                return false;
            }
            long recordBytes = (long) keyLength + valueLength;
            if (recordBytes > limit - position) {
                requireLeft(recordBytes);
                valueIsUnread = recordBytes > buffer.length;
                fill(valueIsUnread ? keyLength : (int) recordBytes);
            }
        } catch (IOException e) {
            throw segment.unreadable(e);
        }
        keyStart = position;
        position = valueIsUnread ? limit : position + keyLength + valueLength;
        return true;
    }

    @Override
    public byte[] readValue(byte[] spare) throws IOException {
        if (!valueIsUnread) {
            return spare;
        }
        int length = keyLength + valueLength;
        byte[] record = spare.length < length ? new byte[length] : spare;
        // The buffer holds the record's start, and nothing else.
        System.arraycopy(buffer, 0, record, 0, limit);
        try {
            for (int filled = limit; filled < length; ) {
                filled += read(record, filled, length - filled);
            }
        } catch (IOException e) {
            throw segment.unreadable(e);
        }
        largeRecord = record;
        valueIsUnread = false;
        return record;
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

    private void requireLeft(long recordBytes) throws EOFException {
        if (recordBytes > Math.min(limit - position + unreadBytes, Integer.MAX_VALUE)) {
            throw new EOFException("a record of " + recordBytes + " bytes runs past its end");
        }
    }

    /** Moves what follows {@link #position} to the buffer's start, and makes it at least {@code needed} bytes. */
    private void fill(int needed) throws IOException {
        int kept = limit - position;
        byte[] target = needed > buffer.length ? new byte[needed] : buffer;
        System.arraycopy(buffer, position, target, 0, kept);
        buffer = target;
        position = 0;
        limit = kept;
        previousKeyLength = -1;
        while (limit < needed) {
            limit += read(buffer, limit, (int) Math.min(buffer.length - limit, unreadBytes));
        }
    }

    private int read(byte[] target, int start, int most) throws IOException {
        int count = IOUtils.wrappedReadForCompressedData(raw, target, start, most);
        if (count < 0) {
            throw new EOFException("it ends " + unreadBytes + " bytes early");
        }
        unreadBytes -= count;
        return count;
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
        return largeRecord == null ? buffer : largeRecord;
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
