package io.millrace.formats.arrow;

import io.millrace.formats.FileVersion;
import io.millrace.formats.MalformedException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.flatbuf.Message;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** An open file of Arrow messages. */
final class MessageFile implements Closeable {
    /** A message's metadata, and where its body lies. */
    record Located(Message message, long bodyOffset) {
        long end() {
            return bodyOffset + message.bodyLength();
        }
    }

    private final FSDataInputStream stream;
    private final long length;

    MessageFile(Configuration conf, FileVersion file) throws IOException {
        stream = file.open(conf);
        length = file.length();
    }

    ByteBuffer read(long offset, int count) throws IOException {
        checkInside(offset, count);
        byte[] bytes = new byte[count];
        read(offset, bytes, 0, count);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    void read(long offset, byte[] target, int at, int count) throws IOException {
        stream.readFully(offset, target, at, count);
    }

    /** Null at the mark that ends a stream. */
    @Nullable
    Located message(long offset) throws IOException {
        long at = offset;
        int size = read(at, Integer.BYTES).getInt();
        if (size == ArrowBatchWriter.CONTINUATION) {
            at += Integer.BYTES;
            size = read(at, Integer.BYTES).getInt();
        }
        if (size == 0) {
            return null;
        }
        at += Integer.BYTES;
        Message message = Message.getRootAsMessage(read(at, size));
        checkInside(at + size, message.bodyLength());
        return new Located(message, at + size);
    }

    Located requiredMessage(long offset) throws IOException {
        Located located = message(offset);
        if (located == null) {
            throw new MalformedException("a message is missing");
        }
        return located;
    }

    private void checkInside(long offset, long count) {
        MalformedException.check(offset >= 0 && count >= 0 && offset <= length - count, "it is cut short");
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
