package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Bytes;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * The layout of a file: row groups, column indexes, offset indexes, footer. What belongs at the end waits in serialised
 * form, which takes a fraction of the heap that Thrift's objects do.
 */
final class ParquetFile implements Closeable {
    private static final byte[] MAGIC = {'P', 'A', 'R', '1'};
    private static final int BUFFER_BYTES = 32 << 10;

    private final CountingStream out;
    private final ParquetSchema schema;
    private final CompressionCodec codec;
    private final List<WrittenGroup> groups = new ArrayList<>();
    private long retainedBytes;

    private record WrittenGroup(
            long rows, long start, long end, Section metadata, Section columnIndexes, Section offsetIndexes) {}

    /** One structure for each column, end to end: column {@code i} has the bytes from {@code starts[i]}. */
    private record Section(byte[] bytes, int[] starts) {
        int length(int column) {
            return starts[column + 1] - starts[column];
        }
    }

    ParquetFile(OutputStream out, ParquetSchema schema, CompressionCodec codec) {
        this.out = new CountingStream(out);
        this.schema = schema;
        this.codec = codec;
    }

    long retainedBytes() {
        return retainedBytes;
    }

    void writeRowGroup(List<Chunk> chunks, PageStore pages, long rows) throws IOException {
        startFile();
        long start = out.position;
        ByteBuilder metadata = new ByteBuilder(0);
        ByteBuilder columnIndexes = new ByteBuilder(0);
        ByteBuilder offsetIndexes = new ByteBuilder(0);
        int[][] starts = new int[3][chunks.size() + 1];
        for (int column = 0; column < chunks.size(); column++) {
            Chunk chunk = chunks.get(column);
            ParquetSchema.Primitive primitive = schema.primitives().get(column);
            ColumnMetaData description = chunk.metadata(out.position)
                    .setType(ParquetSchema.physicalType(primitive.type()))
                    .setPath_in_schema(primitive.path())
                    .setCodec(codec);
            Util.writeColumnMetaData(description, metadata, null, null);
            ColumnIndex columnIndex = chunk.columnIndex();
            if (columnIndex != null) {
                Util.writeColumnIndex(columnIndex, columnIndexes);
            }
            Util.writeOffsetIndex(chunk.offsetIndex(out.position), offsetIndexes);
            starts[0][column + 1] = metadata.size();
            starts[1][column + 1] = columnIndexes.size();
            starts[2][column + 1] = offsetIndexes.size();
            for (PageStore.Page page : chunk.pages()) {
                pages.copy(page, out);
            }
        }
        groups.add(new WrittenGroup(
                rows,
                start,
                out.position,
                new Section(metadata.toArray(), starts[0]),
                new Section(columnIndexes.toArray(), starts[1]),
                new Section(offsetIndexes.toArray(), starts[2])));
        retainedBytes += 256L + 12L * chunks.size() + metadata.size() + columnIndexes.size() + offsetIndexes.size();
    }

    private void startFile() throws IOException {
        if (out.position == 0) {
            out.write(MAGIC);
        }
    }

    void writeFooter() throws IOException {
        startFile();
        long[] columnIndexStarts = new long[groups.size()];
        long[] offsetIndexStarts = new long[groups.size()];
        long rows = 0;
        for (int group = 0; group < groups.size(); group++) {
            columnIndexStarts[group] = out.position;
            out.write(groups.get(group).columnIndexes().bytes());
            rows += groups.get(group).rows();
        }
        for (int group = 0; group < groups.size(); group++) {
            offsetIndexStarts[group] = out.position;
            out.write(groups.get(group).offsetIndexes().bytes());
        }
        List<RowGroup> madeOneAtATime = new AbstractList<>() {
            @Override
            public RowGroup get(int group) {
                return describe(groups.get(group), columnIndexStarts[group], offsetIndexStarts[group]);
            }

            @Override
            public int size() {
                return groups.size();
            }
        };
        FileMetaData footer = new FileMetaData(1, schema.elements(), rows, madeOneAtATime)
                .setCreated_by(createdBy())
                .setColumn_orders(Collections.nCopies(
                        schema.primitives().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        long footerStart = out.position;
        Util.writeFileMetaData(footer, out);
        byte[] length = new byte[4];
        Bytes.putInt(length, 0, Math.toIntExact(out.position - footerStart));
        out.write(length);
        out.write(MAGIC);
    }

    private RowGroup describe(WrittenGroup group, long columnIndexStart, long offsetIndexStart) {
        List<ColumnChunk> chunks = new ArrayList<>();
        long uncompressedBytes = 0;
        InputStream metadata = new ByteArrayInputStream(group.metadata().bytes());
        for (int column = 0; column < schema.primitives().size(); column++) {
            ColumnMetaData description = readMetadata(metadata);
            ColumnChunk chunk = new ColumnChunk(0)
                    .setMeta_data(description)
                    .setOffset_index_offset(
                            offsetIndexStart + group.offsetIndexes().starts()[column])
                    .setOffset_index_length(group.offsetIndexes().length(column));
            if (group.columnIndexes().length(column) > 0) {
                chunk.setColumn_index_offset(
                                columnIndexStart + group.columnIndexes().starts()[column])
                        .setColumn_index_length(group.columnIndexes().length(column));
            }
            uncompressedBytes += description.getTotal_uncompressed_size();
            chunks.add(chunk);
        }
        return new RowGroup(chunks, uncompressedBytes, group.rows())
                .setFile_offset(group.start())
                .setTotal_compressed_size(group.end() - group.start());
    }

    private static ColumnMetaData readMetadata(InputStream serialised) {
        try {
            return Util.readColumnMetaData(serialised, null, null);
        } catch (IOException unexpected) {
            throw new UncheckedIOException(unexpected);
        }
    }

    /** parquet-java distrusts string statistics unless this has the form "name version number". */
    private static String createdBy() {
        String version = ParquetFile.class.getPackage().getImplementationVersion();
        return "millrace version " + (version == null ? "0.0.0" : version);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    /** Thrift writes a few bytes at a time, so it buffers too. */
    private static final class CountingStream extends BufferedOutputStream {
        private long position;

        CountingStream(OutputStream out) {
            super(out, BUFFER_BYTES);
        }

        @Override
        public synchronized void write(int value) throws IOException {
            super.write(value);
            position++;
        }

        @Override
        public synchronized void write(byte[] bytes, int from, int length) throws IOException {
            super.write(bytes, from, length);
            position += length;
        }
    }
}
