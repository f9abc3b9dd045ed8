package io.millrace.columnar.block;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes blocks to a stream, each after its length, and then a zero length. Last come the positions of a few evenly spaced
 * blocks and their count, for {@link BlockFileReader#sample}.
 */
public final class BlockFileWriter implements BatchSink, BlockSink {
    private static final int MAX_MARKS = 256;

    private final DataOutputStream out;
    private final long[] marks = new long[MAX_MARKS];
    private int markCount;
    private long blocksPerMark = 1;
    private long blocks;
    private long position;
    private final BlockEncoder encoder = new BlockEncoder();

    public BlockFileWriter(OutputStream out) {
        this.out = new DataOutputStream(new BufferedOutputStream(out));
    }

    @Override
    public void accept(Batch batch) throws IOException {
        encoder.encode(batch, 0, batch.size(), 0, this);
    }

    /** A file has no buckets, so that argument is ignored. */
    @Override
    public void accept(int bucket, byte[] block, int length) throws IOException {
        mark();
        position += Integer.BYTES + length;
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
        for (int mark = 0; mark < markCount; mark++) {
            out.writeLong(marks[mark]);
        }
        out.writeInt(markCount);
        out.close();
    }

    /** When the marks are full, every other one is dropped and they come half as often. */
    private void mark() {
        if (blocks++ % blocksPerMark != 0) {
            return;
        }
        if (markCount == MAX_MARKS) {
            markCount /= 2;
            blocksPerMark *= 2;
            for (int mark = 0; mark < markCount; mark++) {
                marks[mark] = marks[2 * mark];
            }
        }
        marks[markCount++] = position;
    }
}
