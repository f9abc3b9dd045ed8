package io.millrace.compression;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.jspecify.annotations.Nullable;

/** Cuts what is written into blocks of one size. As with Hadoop's codecs, flushing does not end a block. */
final class BlockOutputStream extends CompressionOutputStream {
    private final int blockBytes;
    private final Supplier<Encoder> encoders;
    private byte[] pending = new byte[0];
    private int pendingLength;
    private @Nullable Encoder encoder;
    private boolean finished;

    BlockOutputStream(OutputStream out, int blockBytes, Supplier<Encoder> encoders) {
        super(out);
        this.blockBytes = blockBytes;
        this.encoders = encoders;
    }

    @Override
    public void write(int value) throws IOException {
        checkUnfinished();
        makeRoom(1);
        pending[pendingLength++] = (byte) value;
        if (pendingLength == blockBytes) {
            writePending();
        }
    }

    @Override
    public void write(byte[] array, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, array.length);
        checkUnfinished();
        for (int from = offset, to = offset + length; from < to; ) {
            int count = Math.min(to - from, blockBytes - pendingLength);
            if (count == blockBytes) {
                encoder().writeBlock(array, from, count, out);
            } else {
                makeRoom(count);
                System.arraycopy(array, from, pending, pendingLength, count);
                pendingLength += count;
                if (pendingLength == blockBytes) {
                    writePending();
                }
            }
            from += count;
        }
    }

    private void checkUnfinished() throws IOException {
        if (finished) {
            throw new IOException("The compressed stream is finished");
        }
    }

    private void makeRoom(int count) {
        if (pendingLength + count > pending.length) {
            pending = Arrays.copyOf(pending, Math.min(blockBytes, 2 * (pendingLength + count)));
        }
    }

    private void writePending() throws IOException {
        encoder().writeBlock(pending, 0, pendingLength, out);
        pendingLength = 0;
    }

    private Encoder encoder() {
        if (encoder == null) {
            encoder = encoders.get();
        }
        return encoder;
    }

    /** Also frees native memory, because Hadoop's shuffle finishes its streams and never closes them. */
    @Override
    public void finish() throws IOException {
        if (finished) {
            return;
        }
        try {
            if (pendingLength > 0) {
                writePending();
            }
            encoder().finish(out);
        } finally {
            resetState();
            finished = true;
        }
    }

    @Override
    public void resetState() {
        if (encoder != null) {
            encoder.release();
            encoder = null;
        }
        pendingLength = 0;
        finished = false;
    }
}
