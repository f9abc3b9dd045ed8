package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Bytes;
import io.millrace.formats.MalformedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;

/** Rewrites pages of the less common encodings as PLAIN, so that one set of loops serves them all. */
final class RareEncodings {
    private static final int MAX_DELTA_BLOCK_VALUES = 1 << 20;

    /** PLAIN integers, and the bytes that followed their encoded form. */
    record Integers(Slice values, Slice rest) {}

    private RareEncodings() {}

    /** Undoes BYTE_STREAM_SPLIT. */
    static Slice joinByteStreams(Slice streams, int width) {
        MalformedException.check(streams.length() % width == 0, "its byte streams differ in length");
        int count = streams.length() / width;
        Slice plain = Slice.allocate(streams.length());
        byte[] source = streams.bytes();
        byte[] target = plain.bytes();
        for (int stream = 0; stream < width && count > 0; stream++) {
            int from = streams.from() + stream * count;
            for (int value = 0; value < count; value++) {
                target[value * width + stream] = source[from + value];
            }
        }
        return plain;
    }

    /** Undoes DELTA_BINARY_PACKED, for integers of four or eight bytes. */
    static Integers sumDeltas(Slice encoded, int maxCount, int width) {
        if (encoded.length() == 0) {
            return new Integers(encoded, encoded);
        }
        try {
            int count = checkedCount(encoded, maxCount);
            ByteBufferInputStream in =
                    ByteBufferInputStream.wrap(ByteBuffer.wrap(encoded.bytes(), encoded.from(), encoded.length()));
            ValuesReader reader = new DeltaBinaryPackingValuesReader();
            reader.initFromPage(count, in);
            Slice plain = Slice.allocate((long) count * width);
            for (int i = 0; i < count; i++) {
                // The next value overwrites the upper half of a four-byte one.
                Bytes.putLong(plain.bytes(), i * width, reader.readLong());
            }
            return new Integers(plain, encoded.after(encoded.length() - in.available()));
        } catch (IOException e) {
            throw new MalformedException("its deltas end early", e);
        }
    }

    /** parquet-java allocates whatever the header asks for, so the header is checked first. */
    private static int checkedCount(Slice encoded, int maxCount) throws IOException {
        InputStream header = encoded.stream();
        int blockValues = BytesUtils.readUnsignedVarInt(header);
        int miniBlocks = BytesUtils.readUnsignedVarInt(header);
        int count = BytesUtils.readUnsignedVarInt(header);
        MalformedException.check(
                miniBlocks > 0
                        && miniBlocks <= blockValues
                        && blockValues <= MAX_DELTA_BLOCK_VALUES
                        && count >= 0
                        && count <= maxCount,
                "the header of its deltas is impossible");
        return count;
    }
}
