package io.millrace.server;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageMetadataResult;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** The size that a result's file would have without compression, which is about what a client receives. */
final class ExpandedSize {
    private ExpandedSize() {}

    static long of(byte[] file) throws IOException {
        long bytes = file.length;
        try (ReadChannel in = new ReadChannel(Channels.newChannel(new ByteArrayInputStream(file)))) {
            Fetch.readSchema(in);
            for (MessageMetadataResult next = MessageSerializer.readMessage(in);
                    next != null;
                    next = MessageSerializer.readMessage(in)) {
                ByteBuffer body = ByteBuffer.allocate(Math.toIntExact(next.getMessageBodyLength()));
                in.readFully(body);
                RecordBatch batch = new RecordBatch();
                next.getMessage().header(batch);
                bytes += batch.compression() == null ? 0 : savedBytes(batch, body.order(ByteOrder.LITTLE_ENDIAN));
            }
        }
        return bytes;
    }

    /** A compressed buffer starts with its plain length. */
    private static long savedBytes(RecordBatch batch, ByteBuffer body) {
        long saved = 0;
        for (int i = 0; i < batch.buffersLength(); i++) {
            Buffer stored = batch.buffers(i);
            if (stored.length() > 0) {
                long plain = body.getLong((int) stored.offset());
                saved += plain == CompressionUtil.NO_COMPRESSION_LENGTH ? 0 : Math.max(0, plain - stored.length());
            }
        }
        return saved;
    }
}
