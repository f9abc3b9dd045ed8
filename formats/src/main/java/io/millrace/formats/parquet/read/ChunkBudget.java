package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import org.jspecify.annotations.Nullable;

/** Shares out a batch's bytes, the read-ahead and the page buffers among the chunks of a piece. */
final class ChunkBudget {
    /** Read-ahead for all chunks together, and the limits of one chunk's share. */
    private static final int READ_AHEAD_BYTES = 16 << 20;

    private static final int MIN_CHUNK_READ_AHEAD_BYTES = 8 << 10;
    private static final int MAX_CHUNK_READ_AHEAD_BYTES = 1 << 20;

    private final PageBuffers buffers;
    private int chunks;
    private int varyingChunks;
    private double theirBytes;

    ChunkBudget(@Nullable ColumnChunks[] columns, PageBuffers buffers) {
        this.buffers = buffers;
        for (ColumnChunks column : columns) {
            if (column == null) {
                chunks++;
                continue;
            }
            for (Chunk chunk : column.leaves()) {
                chunks++;
                if (varies(column)) {
                    varyingChunks++;
                    theirBytes += Math.max(1, chunk.uncompressedBytes());
                }
            }
        }
        chunks = Math.max(1, chunks);
    }

    /** Whether rows differ in size, so that the column may cut a batch short. */
    static boolean varies(ColumnChunks column) {
        StoredColumn flat = column.shape().stored();
        return flat == null || flat.physical() == StoredColumn.Physical.BYTES;
    }

    PageBuffers buffers() {
        return buffers;
    }

    int batchRows() {
        return Math.max(1, Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / Long.BYTES / chunks));
    }

    int readAheadBytes() {
        return Math.max(MIN_CHUNK_READ_AHEAD_BYTES, Math.min(MAX_CHUNK_READ_AHEAD_BYTES, READ_AHEAD_BYTES / chunks));
    }

    /** For a chunk of a column that varies. Half of the bytes are shared out equally, and half by the chunks' sizes. */
    int batchBytes(Chunk chunk) {
        double share = 0.5 / varyingChunks + 0.5 * Math.max(1, chunk.uncompressedBytes()) / theirBytes;
        return (int) (share * Batch.TARGET_BYTES);
    }
}
