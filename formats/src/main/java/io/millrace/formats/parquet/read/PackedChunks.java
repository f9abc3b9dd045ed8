package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Varints.next;
import static io.millrace.formats.parquet.read.Varints.put;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The summaries of a row group's chunks as one array of bytes, in a third of the heap that they take as objects. The
 * driver holds them for every column of a table, and a scan asks for few.
 */
final class PackedChunks extends AbstractList<ChunkSummary> implements RandomAccess {
    private static final int NO_BOUND = -1;

    private final List<StoredColumn> leaves;
    private final int[] starts;
    private final byte[] bytes;

    /** There is one summary for each leaf. */
    PackedChunks(List<StoredColumn> leaves, List<ChunkSummary> summaries) throws IOException {
        this.leaves = leaves;
        starts = new int[summaries.size()];
        DataOutputBuffer out = new DataOutputBuffer(64 * starts.length);
        for (int leaf = 0; leaf < starts.length; leaf++) {
            starts[leaf] = out.getLength();
            write(summaries.get(leaf), out);
        }
        bytes = Arrays.copyOf(out.getData(), out.getLength());
    }

    @Override
    public int size() {
        return starts.length;
    }

    @Override
    public ChunkSummary get(int leaf) {
        DataInputBuffer in = new DataInputBuffer();
        in.reset(bytes, starts[leaf], bytes.length - starts[leaf]);
        try {
            return read(leaves.get(leaf), in);
        } catch (IOException unexpected) {
            throw new UncheckedIOException(unexpected);
        }
    }

    private static void write(ChunkSummary summary, DataOutput out) throws IOException {
        Zone zone = summary.zone();
        summary.chunk().write(out);
        put(out, summary.decodedBytes(), zone.nulls(), zone.nans());
        writeBound(zone.min(), out);
        writeBound(zone.max(), out);
        out.writeBoolean(summary.ordered());
        put(
                out,
                summary.columnIndexStart(),
                summary.columnIndexLength(),
                summary.dictionaryBytes(),
                summary.bloomFilterStart());
    }

    private static ChunkSummary read(StoredColumn leaf, DataInput in) throws IOException {
        Chunk chunk = Chunk.read(leaf, in);
        return new ChunkSummary(
                chunk,
                next(in),
                new Zone(chunk.values(), next(in), next(in), readBound(in), readBound(in)),
                in.readBoolean(),
                next(in),
                (int) next(in),
                next(in),
                next(in));
    }

    private static void writeBound(byte @Nullable [] bound, DataOutput out) throws IOException {
        put(out, bound == null ? NO_BOUND : bound.length);
        if (bound != null) {
            out.write(bound);
        }
    }

    private static byte @Nullable [] readBound(DataInput in) throws IOException {
        int length = (int) next(in);
        if (length == NO_BOUND) {
            return null;
        }
        byte[] bound = new byte[length];
        in.readFully(bound);
        return bound;
    }
}
