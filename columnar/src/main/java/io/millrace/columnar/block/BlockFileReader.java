package io.millrace.columnar.block;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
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
