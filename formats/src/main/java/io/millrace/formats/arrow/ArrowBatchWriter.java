package io.millrace.formats.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.flatbuffers.FlatBufferBuilder;
import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import io.millrace.formats.PlainSize;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;

/** Writes batches as one Arrow IPC file, which is also what Feather version 2 is. */
public final class ArrowBatchWriter implements BatchSink {
    static final byte[] MAGIC = "ARROW1".getBytes(US_ASCII);

    /** Stands before the length of each message. */
    static final int CONTINUATION = -1;

    private static final int ROWS_PER_MESSAGE = 1 << 16;
    private static final long MAX_BYTES_PER_MESSAGE = 16 << 20;

    private record Written(long offset, int metadataLength, long bodyLength) {}

    private final OutputStream out;
    private final Schema schema;
    private final FileCodec codec;
    private final long bytesPerMessage;
    private final BatchBuffer pending;
    private final List<Written> messages = new ArrayList<>();
    private long pendingBytes;
    private long position;

    public ArrowBatchWriter(OutputStream out, Schema schema, FileCodec codec, long memoryBytes) {
        checkCodec(codec);
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.schema = schema;
        this.codec = codec;
        // The rows are held as they came, joined, and in Arrow's layout.
        bytesPerMessage = Math.min(MAX_BYTES_PER_MESSAGE, memoryBytes / 4);
        pending = new BatchBuffer(schema.types());
    }

    /** The codec works inside the file, and does not show in its name. */
    public static String fileSuffix(FileCodec codec) {
        checkCodec(codec);
        return ".arrow";
    }

    private static void checkCodec(FileCodec codec) {
        if (codec != FileCodec.NONE && codec != FileCodec.LZ4 && codec != FileCodec.ZSTD) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "Arrow has no " + codec.name().toLowerCase(Locale.ROOT) + ". Give --codec none, lz4 or zstd.");
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        PlainSize.inParts(batch, part -> {
            pending.add(part);
            pendingBytes += PlainSize.of(part);
            if (pending.rows() >= ROWS_PER_MESSAGE
                    || Math.max(pendingBytes, pending.retainedBytes()) >= bytesPerMessage) {
                writePending();
            }
        });
    }

    /** Writes the footer and closes the stream. */
    @Override
    public void finish() throws IOException {
        try (out) {
            writePending();
            writeInt(CONTINUATION);
            writeInt(0);
            byte[] footer = footer();
            out.write(footer);
            writeInt(footer.length);
            out.write(MAGIC);
        }
    }

    private void writePending() throws IOException {
        if (position == 0) {
            writePadded(ByteBuffer.wrap(MAGIC));
            FlatBufferBuilder metadata = new FlatBufferBuilder();
            writeMetadata(metadata, MessageHeader.Schema, SchemaEncoder.encode(metadata, schema), 0);
        }
        if (pending.rows() == 0) {
            return;
        }
        BodyEncoder body = new BodyEncoder(schema, pending.drain(UnaryOperator.identity()), codec);
        pendingBytes = 0;
        long offset = position;
        FlatBufferBuilder metadata = new FlatBufferBuilder();
        writeMetadata(metadata, MessageHeader.RecordBatch, body.describe(metadata), body.length());
        messages.add(new Written(offset, (int) (position - offset), body.length()));
        for (ByteBuffer buffer : body.buffers()) {
            writePadded(buffer);
        }
    }

    private void writeMetadata(FlatBufferBuilder metadata, byte type, int header, long bodyLength) throws IOException {
        metadata.finish(Message.createMessage(metadata, MetadataVersion.V5, type, header, bodyLength, 0));
        byte[] bytes = metadata.sizedByteArray();
        writeInt(CONTINUATION);
        writeInt((int) BodyEncoder.padded(bytes.length));
        writePadded(ByteBuffer.wrap(bytes));
    }

    private byte[] footer() {
        FlatBufferBuilder footer = new FlatBufferBuilder();
        int fields = SchemaEncoder.encode(footer, schema);
        Footer.startDictionariesVector(footer, 0);
        int dictionaries = footer.endVector();
        Footer.startRecordBatchesVector(footer, messages.size());
        for (int i = messages.size() - 1; i >= 0; i--) {
            Written message = messages.get(i);
            Block.createBlock(footer, message.offset(), message.metadataLength(), message.bodyLength());
        }
        int batches = footer.endVector();
        footer.finish(Footer.createFooter(footer, MetadataVersion.V5, fields, dictionaries, batches, 0));
        return footer.sizedByteArray();
    }

    private void writeInt(int value) throws IOException {
        byte[] bytes = new byte[Integer.BYTES];
        Bytes.putInt(bytes, 0, value);
        out.write(bytes);
        position += bytes.length;
    }

    private void writePadded(ByteBuffer bytes) throws IOException {
        long padded = BodyEncoder.padded(bytes.remaining());
        out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        out.write(new byte[(int) (padded - bytes.remaining())]);
        position += padded;
    }
}
