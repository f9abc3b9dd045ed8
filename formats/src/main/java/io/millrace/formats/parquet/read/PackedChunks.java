package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Varints.next;
import static io.millrace.formats.parquet.read.Varints.put;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The summaries of a row group's chunks within one array of bytes for its whole file, in a third of the heap that they
 * take as objects. The driver has them for every column of a table, and a scan asks for few.
 */
final class PackedChunks extends AbstractList<ChunkSummary> implements RandomAccess {
    private static final int NO_BOUND = -1;

    private final List<StoredColumn> leaves;
    private final byte[] bytes;
    private final int startsOffset;

    private PackedChunks(List<StoredColumn> leaves, byte[] bytes, int startsOffset) {
        this.leaves = leaves;
        this.bytes = bytes;
        this.startsOffset = startsOffset;
    }

    /** An index, which has each group's rows and the start of each of its summaries, and then the summaries. */
    static byte[] pack(List<ParquetFile.Group> groups) throws IOException {
        int leaves = groups.isEmpty() ? 0 : groups.get(0).chunks().size();
        ByteBuffer index = ByteBuffer.allocate(groups.size() * indexBytes(leaves));
        DataOutputBuffer out = new DataOutputBuffer(64 * leaves * groups.size());
        for (ParquetFile.Group group : groups) {
            index.putLong(group.rows());
            for (ChunkSummary summary : group.chunks()) {
                index.putInt(index.capacity() + out.getLength());
                write(summary, out);
            }
        }
        byte[] packed = Arrays.copyOf(index.array(), index.capacity() + out.getLength());
        System.arraycopy(out.getData(), 0, packed, index.capacity(), out.getLength());
        return packed;
    }

    static List<ParquetFile.Group> unpack(List<StoredColumn> leaves, int groupCount, byte[] packed) {
        ByteBuffer bytes = ByteBuffer.wrap(packed);
        List<ParquetFile.Group> groups = new ArrayList<>(groupCount);
        for (int group = 0; group < groupCount; group++) {
            int offset = group * indexBytes(leaves.size());
            groups.add(new ParquetFile.Group(
                    bytes.getLong(offset), new PackedChunks(leaves, packed, offset + Long.BYTES)));
        }
        return groups;
    }

    private static int indexBytes(int leaves) {
        return Long.BYTES + Integer.BYTES * leaves;
    }

    @Override
    public int size() {
        return leaves.size();
    }

    @Override
    public ChunkSummary get(int leaf) {
        int start = ByteBuffer.wrap(bytes).getInt(startsOffset + Integer.BYTES * leaf);
        DataInputBuffer in = new DataInputBuffer();
        in.reset(bytes, start, bytes.length - start);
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
