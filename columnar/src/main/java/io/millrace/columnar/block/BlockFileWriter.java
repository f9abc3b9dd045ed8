package io.millrace.columnar.block;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes blocks to a stream, each after its length, and a zero length at the end. */
public final class BlockFileWriter implements BatchSink, BlockSink {
    private final DataOutputStream out;
    private final BlockEncoder encoder = new BlockEncoder();

    public BlockFileWriter(OutputStream out) {
        this.out = new DataOutputStream(new BufferedOutputStream(out));
    }

    @Override
    public void accept(Batch batch) throws IOException {
        encoder.encode(batch, this);
    }

    /** A file has no buckets, so that argument is ignored. */
    @Override
    public void accept(int bucket, byte[] block, int length) throws IOException {
        out.writeInt(length);
        out.write(block, 0, length);
    }

    /** The heap that the batches so far will take when they are read back. */
    public long decodedBytes() {
        return encoder.decodedBytes();
    }

    /** Closes the stream too. */
    @Override
    public void finish() throws IOException {
        out.writeInt(0);
        out.close();
    }
}
