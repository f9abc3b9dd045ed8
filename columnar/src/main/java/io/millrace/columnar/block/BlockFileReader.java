package io.millrace.columnar.block;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link BlockFileWriter} wrote. A file that was cut short fails with an {@link EOFException}. */
public final class BlockFileReader implements BatchReader {
    private final DataInputStream in;
    private final long fileLength;
    private final BlockDecoder decoder = new BlockDecoder();
    private byte[] block = new byte[0];
    private long bytesRead;
    private boolean ended;

    public BlockFileReader(InputStream in, long fileLength) {
        this.in = new DataInputStream(new BufferedInputStream(in));
        this.fileLength = fileLength;
    }

    /** Pushes up to this many blocks from all over a file into the sink, without finishing it. */
    public static void sample(FSDataInputStream file, long fileLength, int blocks, BatchSink sink) throws IOException {
        file.seek(fileLength - Integer.BYTES);
        int markCount = file.readInt();
        byte[] marks = new byte[markCount * Long.BYTES];
        file.readFully(fileLength - Integer.BYTES - marks.length, marks);
        BlockDecoder decoder = new BlockDecoder();
        int count = Math.min(blocks, markCount);
        for (int block = 0; block < count; block++) {
            file.seek(ByteBuffer.wrap(marks).getLong((2 * block + 1) * markCount / (2 * count) * Long.BYTES));
            byte[] bytes = new byte[file.readInt()];
            file.readFully(bytes);
            sink.accept(decoder.decode(bytes));
        }
    }

    @Override
    public @Nullable Batch next() throws IOException {
        int length = ended ? 0 : in.readInt();
        if (length == 0) {
            ended = true;
            return null;
        }
        if (block.length < length) {
            block = new byte[length];
        }
        in.readFully(block, 0, length);
        bytesRead += Integer.BYTES + length;
        return decoder.decode(block);
    }

    @Override
    public double progress() {
        return ended ? 1 : (double) bytesRead / fileLength;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
