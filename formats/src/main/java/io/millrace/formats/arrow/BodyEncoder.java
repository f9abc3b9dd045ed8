package io.millrace.formats.arrow;

import com.github.luben.zstd.Zstd;
import com.google.flatbuffers.FlatBufferBuilder;
import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ByteSize;
import io.millrace.formats.FileCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;

/**
 * Batches as the body of one Arrow record batch. Values go straight from their columns to their place in one array, which
 * serves for every body and so stays in the processor's cache.
 */
final class BodyEncoder {
    private static final int SPARSE_ROWS_PER_VALUE = 8;
    private static final long NOT_COMPRESSED = -1;

    private record Node(int size, int nullCount) {}

    private record Extent(int offset, int length) {}

    private final Schema schema;
    private final FileCodec codec;
    private final boolean compressesOnlySparse;
    /** With a codec, a buffer starts with its plain length. */
    private final int prefixBytes;

    private final List<Node> nodes = new ArrayList<>();
    private final List<Extent> buffers = new ArrayList<>();
    private byte[] body = new byte[0];
    private byte[] frame = new byte[0];
    private int length;
    private int rows;
    private long plainLength;

    BodyEncoder(Schema schema, FileCodec codec, boolean compressesOnlySparse) {
        this.compressesOnlySparse = compressesOnlySparse;
        prefixBytes = codec == FileCodec.NONE ? 0 : Long.BYTES;
        this.schema = schema;
        this.codec = codec;
    }

    /** Every part of a file starts at a multiple of eight. */
    static long padded(long length) {
        return (length + 7) & -8;
    }

    /** Replaces the body by that of these rows, with the columns as {@code stored} has them. */
    void encode(List<Batch> batches, Schema stored) {
        nodes.clear();
        buffers.clear();
        length = 0;
        plainLength = 0;
        rows = batches.stream().mapToInt(Batch::size).sum();
        for (int column = 0; column < schema.size(); column++) {
            List<Column> parts = new ArrayList<>(batches.size());
            for (Batch batch : batches) {
                parts.add(batch.column(column));
            }
            DataType type = stored.field(column).type();
            add(type, parts);
            plainLength +=
                    (long) rows * (SchemaEncoder.width(schema.field(column).type()) - SchemaEncoder.width(type));
        }
    }

    /** Of all the buffers, each padded. */
    int length() {
        return length;
    }

    /** Of all the buffers, were they neither compressed, narrowed nor padded. */
    long plainLength() {
        return plainLength;
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(body, 0, length);
    }

    /** Adds the header of the message, and returns its offset. */
    int describe(FlatBufferBuilder out) {
        RecordBatch.startNodesVector(out, nodes.size());
        for (int i = nodes.size() - 1; i >= 0; i--) {
            FieldNode.createFieldNode(out, nodes.get(i).size(), nodes.get(i).nullCount());
        }
        int nodeVector = out.endVector();
        RecordBatch.startBuffersVector(out, buffers.size());
        for (int i = buffers.size() - 1; i >= 0; i--) {
            Buffer.createBuffer(out, buffers.get(i).offset(), buffers.get(i).length());
        }
        int bufferVector = out.endVector();
        byte type = codec == FileCodec.ZSTD ? CompressionType.ZSTD : CompressionType.LZ4_FRAME;
        int compression = codec == FileCodec.NONE
                ? 0
                : BodyCompression.createBodyCompression(out, type, BodyCompressionMethod.BUFFER);
        return RecordBatch.createRecordBatch(out, rows, nodeVector, bufferVector, compression, 0);
    }

    private void add(DataType type, List<Column> parts) {
        long total = 0;
        for (Column part : parts) {
            total += part.size();
        }
        int size = Columns.checkLength(total);
        if (type.kind() == DataType.Kind.NULL) {
            nodes.add(new Node(size, size));
            return;
        }
        boolean isSparse = addNode(parts, size) > size - size / SPARSE_ROWS_PER_VALUE;
        if (type.isNested()) {
            addNested(type, parts, size, isSparse);
        } else if (type.isBytes()) {
            addBytes(parts, addOffsets(parts, size, isSparse));
        } else if (type.kind() == DataType.Kind.BOOLEAN) {
            addBooleans(parts, size);
        } else {
            addNumbers(type, parts, size, isSparse);
        }
    }

    /** Returns the number of nulls. */
    private int addNode(List<Column> parts, int size) {
        int bytes = beginBits(size);
        int nullCount = 0;
        int row = 0;
        for (Column part : parts) {
            boolean[] nulls = part.nulls();
            nullCount += nulls == null ? 0 : ArrowLayout.putBits(nulls, part.size(), body, length, row);
            row += part.size();
        }
        nodes.add(new Node(size, nullCount));
        if (nullCount > 0) {
            ArrowLayout.invertBits(body, length, size);
        }
        endBuffer(nullCount == 0 ? 0 : bytes, false);
        return nullCount;
    }

    private void addNested(DataType type, List<Column> parts, int size, boolean isSparse) {
        boolean isStruct = type.kind() == DataType.Kind.STRUCT;
        if (!isStruct) {
            int elements = addOffsets(parts, size, isSparse);
            if (type.kind() == DataType.Kind.MAP) {
                nodes.add(new Node(elements, 0));
                buffers.add(new Extent(length, 0));
            }
        }
        for (int child = 0; child < type.children().size(); child++) {
            DataType childType = type.children().get(child).type();
            List<Column> values = new ArrayList<>(parts.size());
            for (Column part : parts) {
                NestedColumn nested = (NestedColumn) part;
                Column own = nested.children().get(child);
                values.add(isStruct ? onePerRow(nested, childType, own) : own);
            }
            add(childType, values);
        }
    }

    /** Arrow keeps a place for the fields of a null struct too. */
    private static Column onePerRow(NestedColumn struct, DataType type, Column field) {
        if (field.size() == struct.size()) {
            return field;
        }
        int[] places = new int[struct.size()];
        for (int row = 0; row < places.length; row++) {
            places[row] = struct.isNull(row) ? field.size() : struct.offsets()[row];
        }
        return Columns.concat(List.of(field, Columns.allNull(type, 1))).gather(places, 0, places.length);
    }

    /** Returns the last one. */
    private int addOffsets(List<Column> parts, int size, boolean isSparse) {
        int bytes = beginBuffer(4L * (size + 1));
        Bytes.putInt(body, length, 0);
        int at = length + Integer.BYTES;
        long end = 0;
        for (Column part : parts) {
            if (part instanceof DictionaryColumn coded) {
                end = ArrowLayout.putEnds(coded, end, body, at);
            } else {
                int[] offsets = part instanceof NestedColumn nested ? nested.offsets() : ((BytesColumn) part).offsets();
                end = ArrowLayout.putEnds(offsets, part.size(), end, body, at);
            }
            at += Integer.BYTES * part.size();
        }
        endBuffer(bytes, isSparse);
        return Columns.checkLength(end);
    }

    private void addBytes(List<Column> parts, int bytes) {
        beginBuffer(bytes);
        int at = length;
        for (Column part : parts) {
            at = part instanceof DictionaryColumn coded
                    ? ArrowLayout.putBytes(coded, body, at)
                    : ArrowLayout.putBytes((BytesColumn) part, body, at);
        }
        endBuffer(bytes, false);
    }

    private void addBooleans(List<Column> parts, int size) {
        int bytes = beginBits(size);
        int row = 0;
        for (Column part : parts) {
            ArrowLayout.putBooleans((LongColumn) part, body, length, row);
            row += part.size();
        }
        endBuffer(bytes, false);
    }

    private void addNumbers(DataType type, List<Column> parts, int size, boolean isSparse) {
        int width = SchemaEncoder.width(type);
        int bytes = beginBuffer((long) width * size);
        int at = length;
        for (Column part : parts) {
            ArrowLayout.putNumbers(type, part, body, at);
            at += width * part.size();
        }
        endBuffer(bytes, isSparse);
    }

    /** Makes room for a buffer at {@link #length}, and returns its size. */
    private int beginBuffer(long bytes) {
        length += prefixBytes;
        reserve(bytes);
        return (int) bytes;
    }

    private int beginBits(int count) {
        int bytes = beginBuffer((count + 7L) / Byte.SIZE);
        Arrays.fill(body, length, length + bytes, (byte) 0);
        return bytes;
    }

    private void reserve(long bytes) {
        int needed = Columns.checkLength(length + bytes + ArrowLayout.SLACK_BYTES);
        if (needed > body.length) {
            body = Arrays.copyOf(body, (int) Math.max(needed, Math.min(2L * body.length, needed + ByteSize.MIB)));
        }
    }

    /** {@code isSparse} says that the buffer has a place for each row of a column that is mostly null. */
    private void endBuffer(int plainBytes, boolean isSparse) {
        int start = length - prefixBytes;
        plainLength += plainBytes;
        if (plainBytes == 0) {
            length = start;
        } else if (codec == FileCodec.NONE) {
            length += plainBytes;
        } else {
            boolean compresses = isSparse || !compressesOnlySparse;
            int stored = compresses ? compress(plainBytes) : plainBytes;
            Bytes.putLong(body, start, compresses ? plainBytes : NOT_COMPRESSED);
            length += stored;
        }
        buffers.add(new Extent(start, length - start));
        Bytes.putLong(body, length, 0);
        length = (int) padded(length);
    }

    /** Replaces the last buffer by its stored form, and returns the size of that. */
    private int compress(int plainBytes) {
        boolean isZstd = codec == FileCodec.ZSTD;
        int bound = Columns.checkLength(isZstd ? Zstd.compressBound(plainBytes) : Lz4Frames.bound(plainBytes));
        if (frame.length < bound) {
            frame = new byte[bound];
        }
        int stored = isZstd
                ? (int) Zstd.compressByteArray(
                        frame, 0, bound, body, length, plainBytes, Zstd.defaultCompressionLevel())
                : Lz4Frames.compress(body, length, plainBytes, frame);
        reserve(stored);
        System.arraycopy(frame, 0, body, length, stored);
        return stored;
    }
}
