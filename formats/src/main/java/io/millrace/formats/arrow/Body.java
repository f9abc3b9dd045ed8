package io.millrace.formats.arrow;

import io.millrace.columnar.batch.Column;
import io.millrace.formats.FileCodec;
import io.millrace.formats.MalformedException;
import io.millrace.formats.arrow.StoredField.Layout;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;

/** Deals the nodes and buffers of a record batch out to its fields, which must be taken in order. */
final class Body implements Closeable {
    /** Finds the values of a coded field's dictionary. */
    interface Dictionaries {
        Column of(StoredField coded) throws IOException;
    }

    private final MessageFile file;
    private final MessageFile.Located located;
    private final RecordBatch batch;
    private final Dictionaries dictionaries;
    private final FileCodec codec;
    private final List<BufferWindow> buffers = new ArrayList<>();
    private int nextNode;
    private int nextView;

    Body(MessageFile file, MessageFile.Located located, RecordBatch batch, Dictionaries dictionaries) {
        this.file = file;
        this.located = located;
        this.batch = batch;
        this.dictionaries = dictionaries;
        if (batch.compression() == null) {
            codec = FileCodec.NONE;
        } else {
            codec = batch.compression().codec() == CompressionType.ZSTD ? FileCodec.ZSTD : FileCodec.LZ4;
        }
    }

    /** Reads nothing yet. */
    ArrayReader take(StoredField field) {
        MalformedException.check(nextNode < batch.nodesLength(), "a batch has too few columns");
        FieldNode node = batch.nodes(nextNode++);
        long count =
                field.bufferCount() + (field.layout() == Layout.VIEWS ? batch.variadicBufferCounts(nextView++) : 0);
        List<BufferWindow> own = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            own.add(nextBuffer());
        }
        List<ArrayReader> children = new ArrayList<>();
        if (field.layout() != Layout.CODED) {
            for (StoredField child : field.children()) {
                children.add(take(child));
            }
        }
        return new ArrayReader(field, node.length(), node.nullCount() != 0, own, children, dictionaries);
    }

    private BufferWindow nextBuffer() {
        MalformedException.check(buffers.size() < batch.buffersLength(), "a batch has too few buffers");
        Buffer buffer = batch.buffers(buffers.size());
        MalformedException.check(
                buffer.offset() >= 0
                        && buffer.length() >= 0
                        && buffer.offset() <= located.message().bodyLength() - buffer.length(),
                "a buffer lies outside its batch");
        BufferWindow window = new BufferWindow(file, located.bodyOffset() + buffer.offset(), buffer.length(), codec);
        buffers.add(window);
        return window;
    }

    @Override
    public void close() throws IOException {
        for (BufferWindow buffer : buffers) {
            buffer.close();
        }
    }
}
