package io.millrace.server;

import io.millrace.formats.arrow.NarrowNumbers;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BufferLayout;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Reads one of a result's files as a client gets it: with the query's types, and without compression. */
final class ResultFile implements Closeable {
    /** A file's mark and its padding, after which it reads as a stream. */
    private static final int MAGIC_BYTES = 8;

    /** The bytes that each value of a buffer takes in the file, and for the client. */
    private record Widths(int stored, int plain) {}

    private final ReadChannel file;
    private final Schema schema;
    private final List<Widths> widthsOfBuffer = new ArrayList<>();

    /** Closing it closes the channel, and so does a failure here. */
    ResultFile(ReadableByteChannel channel) throws IOException {
        file = new ReadChannel(channel);
        try {
            file.readFully(ByteBuffer.allocate(MAGIC_BYTES));
            List<Field> fields = new ArrayList<>();
            for (Field stored : MessageSerializer.deserializeSchema(file).getFields()) {
                Field plain = NarrowNumbers.trueType(stored.getMetadata())
                        .map(type -> Field.nullable(stored.getName(), ArrowValues.type(type)))
                        .orElse(stored);
                fields.add(plain);
                addBuffers(stored, plain);
            }
            schema = new Schema(fields);
        } catch (IOException | RuntimeException failure) {
            file.close();
            throw failure;
        }
    }

    private void addBuffers(Field stored, Field plain) {
        List<BufferLayout> from = TypeLayout.getTypeLayout(stored.getType()).getBufferLayouts();
        List<BufferLayout> to = TypeLayout.getTypeLayout(plain.getType()).getBufferLayouts();
        for (int i = 0; i < from.size(); i++) {
            widthsOfBuffer.add(new Widths(
                    from.get(i).getTypeBitWidth() / Byte.SIZE, to.get(i).getTypeBitWidth() / Byte.SIZE));
        }
        stored.getChildren().forEach(child -> addBuffers(child, child));
    }

    Schema schema() {
        return schema;
    }

    /** Null after the last batch. The caller closes each. */
    @Nullable
    ArrowRecordBatch next(BufferAllocator allocator, StoredBuffers buffers) throws IOException {
        try (ArrowRecordBatch stored = (ArrowRecordBatch) MessageSerializer.deserializeMessageBatch(file, allocator)) {
            if (stored != null) {
                return expand(stored, buffers);
            }
        }
        // Arrow takes the end of the bytes for the end of the batches, but a whole file goes on with its footer.
        if (file.readFully(ByteBuffer.allocate(MAGIC_BYTES)) < MAGIC_BYTES) {
            throw new EOFException("A file of the result is cut short. Run the query again.");
        }
        return null;
    }

    private ArrowRecordBatch expand(ArrowRecordBatch stored, StoredBuffers buffers) {
        boolean hasCodec = stored.getBodyCompression().getCodec() != NoCompressionCodec.COMPRESSION_TYPE;
        List<ArrowBuf> plain = new ArrayList<>();
        try {
            for (ArrowBuf buffer : stored.getBuffers()) {
                Widths widths = widthsOfBuffer.get(plain.size());
                try (ArrowBuf values = hasCodec ? buffers.decompress(buffer) : StoredBuffers.retained(buffer)) {
                    plain.add(
                            widths.stored() == widths.plain()
                                    ? StoredBuffers.retained(values)
                                    : buffers.widen(values, widths.stored(), widths.plain()));
                }
            }
            return new ArrowRecordBatch(stored.getLength(), stored.getNodes(), plain);
        } finally {
            plain.forEach(ArrowBuf::close);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
