package io.millrace.formats.arrow;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import com.google.flatbuffers.FlatBufferBuilder;
import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/** One batch as the buffers of an Arrow record batch. */
final class BodyEncoder {
    private record Node(int size, int nullCount) {}

    private final FileCodec codec;
    private final int rows;
    private final List<Node> nodes = new ArrayList<>();
    private final List<ByteBuffer> buffers = new ArrayList<>();
    private long length;

    BodyEncoder(Schema schema, Batch batch, FileCodec codec) throws IOException {
        this.codec = codec;
        rows = batch.size();
        for (int column = 0; column < schema.size(); column++) {
            add(schema.field(column).type(), batch.column(column));
        }
    }

    /** Every part of a file starts at a multiple of eight. */
    static long padded(long length) {
        return (length + 7) & -8;
    }

    List<ByteBuffer> buffers() {
        return buffers;
    }

    /** Of all the buffers, each padded. */
    long length() {
        return length;
    }

    /** Adds the header of the message, and returns its offset. */
    int describe(FlatBufferBuilder out) {
        RecordBatch.startNodesVector(out, nodes.size());
        for (int i = nodes.size() - 1; i >= 0; i--) {
            FieldNode.createFieldNode(out, nodes.get(i).size(), nodes.get(i).nullCount());
        }
        int nodeVector = out.endVector();
        RecordBatch.startBuffersVector(out, buffers.size());
        long offset = length;
        for (int i = buffers.size() - 1; i >= 0; i--) {
            offset -= padded(buffers.get(i).remaining());
            Buffer.createBuffer(out, offset, buffers.get(i).remaining());
        }
        int bufferVector = out.endVector();
        byte type = codec == FileCodec.ZSTD ? CompressionType.ZSTD : CompressionType.LZ4_FRAME;
        int compression = codec == FileCodec.NONE
                ? 0
                : BodyCompression.createBodyCompression(out, type, BodyCompressionMethod.BUFFER);
        return RecordBatch.createRecordBatch(out, rows, nodeVector, bufferVector, compression, 0);
    }

    private void add(DataType type, Column column) throws IOException {
        if (type.kind() == DataType.Kind.NULL) {
            nodes.add(new Node(column.size(), column.size()));
            return;
        }
        addNode(column.size(), column.nulls());
        if (column instanceof NestedColumn nested) {
            addNested(type, nested);
        } else if (type.isBytes()) {
            BytesColumn plain = BytesColumn.flatten(column);
            int[] offsets = plain.offsets();
            addOffsets(offsets, plain.size());
            addBuffer(ByteBuffer.wrap(plain.bytes(), offsets[0], offsets[plain.size()] - offsets[0]));
        } else if (type.isDecimal()) {
            addBuffer(decimals(WideColumn.widen(column)));
        } else {
            addBuffer(numbers(type, (LongColumn) column));
        }
    }

    private void addNode(int size, boolean @Nullable [] nulls) throws IOException {
        byte[] valid = new byte[(size + 7) / 8];
        int nullCount = 0;
        for (int first = 0; nulls != null && first < size; first += Byte.SIZE) {
            int count = Math.min(Byte.SIZE, size - first);
            int bits = 0;
            for (int bit = 0; bit < count; bit++) {
                bits |= (nulls[first + bit] ? 0 : 1) << bit;
            }
            valid[first >> 3] = (byte) bits;
            nullCount += count - Integer.bitCount(bits);
        }
        nodes.add(new Node(size, nullCount));
        addBuffer(ByteBuffer.wrap(valid, 0, nullCount == 0 ? 0 : valid.length));
    }

    private void addNested(DataType type, NestedColumn column) throws IOException {
        boolean isStruct = type.kind() == DataType.Kind.STRUCT;
        if (!isStruct) {
            addOffsets(column.offsets(), column.size());
        }
        if (type.kind() == DataType.Kind.MAP) {
            addNode(column.offsets()[column.size()], null);
        }
        for (int child = 0; child < type.children().size(); child++) {
            DataType childType = type.children().get(child).type();
            Column values = column.children().get(child);
            add(childType, isStruct ? onePerRow(column, childType, values) : values);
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

    private void addOffsets(int[] offsets, int size) throws IOException {
        byte[] bytes = new byte[Columns.checkLength(4L * (size + 1))];
        for (int row = 0; row <= size; row++) {
            Bytes.putInt(bytes, 4 * row, offsets[row] - offsets[0]);
        }
        addBuffer(ByteBuffer.wrap(bytes));
    }

    private static ByteBuffer decimals(WideColumn column) {
        byte[] bytes = new byte[Columns.checkLength(16L * column.size())];
        for (int row = 0; row < column.size(); row++) {
            if (!column.isNull(row)) {
                Bytes.putLong(bytes, 16 * row, column.low()[row]);
                Bytes.putLong(bytes, 16 * row + 8, column.high()[row]);
            }
        }
        return ByteBuffer.wrap(bytes);
    }

    private static ByteBuffer numbers(DataType type, LongColumn column) {
        int size = column.size();
        long[] values = column.values();
        if (type.kind() == DataType.Kind.BOOLEAN) {
            byte[] bits = new byte[(size + 7) / 8];
            for (int row = 0; row < size; row++) {
                bits[row >> 3] |= (byte) ((values[row] & 1) << (row & 7));
            }
            return ByteBuffer.wrap(bits);
        }
        int width = SchemaEncoder.width(type);
        boolean isFloat = type.kind() == DataType.Kind.FLOAT;
        byte[] bytes = new byte[Columns.checkLength((long) width * size + Long.BYTES)];
        // Each word overwrites the surplus high bytes of the one before.
        for (int row = 0; row < size; row++) {
            long value = isFloat ? Float.floatToRawIntBits((float) column.doubleAt(row)) : values[row];
            Bytes.putLong(bytes, width * row, column.isNull(row) ? 0 : value);
        }
        return ByteBuffer.wrap(bytes, 0, width * size);
    }

    private void addBuffer(ByteBuffer plain) throws IOException {
        ByteBuffer stored = codec == FileCodec.NONE || !plain.hasRemaining() ? plain : compress(plain);
        buffers.add(stored);
        length += padded(stored.remaining());
    }

    private ByteBuffer compress(ByteBuffer plain) throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        stored.writeBytes(new byte[Long.BYTES]);
        try (OutputStream frame = codec == FileCodec.ZSTD
                ? new ZstdOutputStreamNoFinalizer(stored)
                : new LZ4FrameOutputStream(stored, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)) {
            frame.write(plain.array(), plain.arrayOffset() + plain.position(), plain.remaining());
        }
        byte[] bytes = stored.toByteArray();
        Bytes.putLong(bytes, 0, plain.remaining());
        return ByteBuffer.wrap(bytes);
    }
}
