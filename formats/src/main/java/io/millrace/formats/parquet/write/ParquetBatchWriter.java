package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes batches as one Parquet file, with dictionaries, statistics, page indexes and page checksums.
 *
 * <p>Half of the memory budget is for the columns' open pages and dictionaries. The other half holds the compressed
 * row group and the footer, which grows by about 200 bytes for each column of each row group. Each
 * primitive inside a list, map or struct counts as a column. No batch is kept.
 */
public final class ParquetBatchWriter implements BatchSink {
    /** Leaves room under 128 MB for page headers and for data that compression enlarges. */
    private static final long MAX_ROW_GROUP_BYTES = 126_000_000;
    /** Readers index a row group's rows by int, and constant columns take next to no bytes. */
    private static final long MAX_ROW_GROUP_ROWS = 1 << 26;

    private static final long MIN_MEMORY_BYTES = 1 << 20;
    private static final long MIN_MEMORY_BYTES_PER_COLUMN = 16 << 10;

    private final Schema schema;
    private final ParquetFile file;
    private final PageStore pages;
    private final ColumnWriter[] columns;
    private final long memoryBytes;
    private long rowsInGroup;

    /** A budget below 1 MB, or below 16 KB a column, is raised to that. */
    public ParquetBatchWriter(OutputStream out, Schema schema, FileCodec codec, long memoryBytes) {
        this(out, schema, List.of(), codec, memoryBytes);
    }

    /** @param fieldIds none, or one for each column and each field of a struct, depth first */
    public ParquetBatchWriter(
            OutputStream out, Schema schema, List<Integer> fieldIds, FileCodec codec, long memoryBytes) {
        if (schema.size() == 0) {
            throw new MillraceException(ErrorCode.UNSUPPORTED, "A Parquet file needs a column. Select at least one.");
        }
        this.schema = schema;
        ParquetSchema layout = new ParquetSchema(schema, fieldIds);
        columns = new ColumnWriter[layout.primitives().size()];
        this.memoryBytes =
                Math.max(memoryBytes, Math.max(MIN_MEMORY_BYTES, MIN_MEMORY_BYTES_PER_COLUMN * columns.length));
        PageCompressor compressor = new PageCompressor(codec);
        pages = new PageStore(compressor);
        file = new ParquetFile(out, layout, compressor.codec());
        // One share more, for the buffers that the columns take turns with.
        ColumnLimits limits = ColumnLimits.within(this.memoryBytes / 2 / (columns.length + 1));
        for (int column = 0; column < columns.length; column++) {
            columns[column] = new ColumnWriter(layout.primitives().get(column), limits, pages);
        }
    }

    /** The end of a file's name, as Spark spells it. */
    public static String fileSuffix(FileCodec codec) {
        return switch (codec) {
            case NONE -> ".parquet";
            case SNAPPY -> ".snappy.parquet";
            case LZ4 -> ".lz4raw.parquet";
            case ZSTD -> ".zstd.parquet";
            case GZIP -> ".gz.parquet";
            case BZIP2 -> throw PageCompressor.noBzip2();
        };
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (batch.size() > 0) {
            write(Shredder.leavesOf(schema, batch), 0, batch.size());
        }
    }

    private void write(List<Leaf> leaves, int from, int to) throws IOException {
        long limit = Math.min(MAX_ROW_GROUP_BYTES, Math.max(memoryBytes / 2 - file.retainedBytes(), memoryBytes / 8));
        long incoming = 0;
        long held = pages.size();
        for (int column = 0; column < columns.length; column++) {
            incoming += columns[column].maxBytes(leaves.get(column), from, to);
            held += columns[column].pendingBytes();
        }
        if (incoming > limit / 8 && to - from > 1) {
            int middle = (from + to) >>> 1;
            write(leaves, from, middle);
            write(leaves, middle, to);
            return;
        }
        if (held + incoming > limit || rowsInGroup >= MAX_ROW_GROUP_ROWS) {
            endRowGroup();
        }
        for (int column = 0; column < columns.length; column++) {
            columns[column].write(leaves.get(column), from, to);
        }
        rowsInGroup += to - from;
    }

    private void endRowGroup() throws IOException {
        if (rowsInGroup == 0) {
            return;
        }
        List<Chunk> chunks = new ArrayList<>(columns.length);
        for (ColumnWriter column : columns) {
            chunks.add(column.endChunk());
        }
        file.writeRowGroup(chunks, pages, rowsInGroup);
        pages.clear();
        rowsInGroup = 0;
    }

    /** Writes the footer and closes the stream. */
    @Override
    public void finish() throws IOException {
        try (file) {
            endRowGroup();
            file.writeFooter();
        }
    }
}
