package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;

import io.millrace.columnar.batch.Bytes;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileVersion;
import io.millrace.formats.MalformedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/** The footer of one file, checked and reduced to what planning needs. Row groups without rows are left out. */
record ParquetFile(
        FileStatus status,
        FileVersion version,
        FileSchema schema,
        long rows,
        int groupCount,
        Spool.Entry packedGroups) {
    private static final int MAGIC = 0x31524150; // "PAR1"
    private static final int ENCRYPTED_MAGIC = 0x45524150; // "PARE"
    private static final int MAGIC_BYTES = 4;
    private static final int TRAILER_BYTES = 8;
    private static final int FIRST_READ_BYTES = 32 << 10;
    private static final int MAX_FOOTER_BYTES = 256 << 20;

    /** A row group, with a chunk for each of the file's primitives. */
    record Group(long rows, List<ChunkSummary> chunks) {}

    /** They may have to be read from disk, so a caller asks once, and does not keep them. */
    List<Group> groups() throws IOException {
        return PackedChunks.unpack(schema.leaves(), groupCount, packedGroups.bytes());
    }

    /** @param renamer may change the name of each node of the schema */
    static ParquetFile read(Storage storage, FileStatus status, Footers footers, Consumer<SchemaElement> renamer)
            throws IOException {
        FileVersion version = FileVersion.of(status);
        long offset = Math.max(0, version.length() - TRAILER_BYTES);
        try (OpenFile file = storage.open(version)) {
            Slice footer = readFooter(file);
            offset -= footer.length();
            FileMetaData metadata = new FileMetaData();
            Thrift.read(footer, metadata);
            if (metadata.isSetEncryption_algorithm()) {
                throw encrypted(version);
            }
            required(metadata.getSchema()).forEach(renamer);
            return summarise(status, version, metadata, offset, footers);
        } catch (RuntimeException e) {
            throw version.corrupt("its footer", offset, e);
        }
    }

    private static Slice readFooter(OpenFile file) throws IOException {
        long length = file.version().length();
        MalformedException.check(length > 0, "the file is empty");
        int tailBytes = (int) Math.min(length, FIRST_READ_BYTES);
        Slice tail = file.read(length - tailBytes, tailBytes);
        int magic = length < MAGIC_BYTES + TRAILER_BYTES ? 0 : Bytes.getInt(tail.bytes(), tailBytes - MAGIC_BYTES);
        if (magic == ENCRYPTED_MAGIC) {
            throw encrypted(file.version());
        }
        if (magic != MAGIC) {
            Slice head = file.read(0, Math.min(tailBytes, MAGIC_BYTES));
            MalformedException.check(
                    Bytes.getInt(head.bytes(), 0) != MAGIC, "the file is cut short or is still being written");
            throw file.version().unsupported("is not a Parquet file. Convert it, or leave it out of the input.");
        }
        int footerBytes = Bytes.getInt(tail.bytes(), tailBytes - TRAILER_BYTES);
        MalformedException.check(
                footerBytes > 0 && footerBytes <= length - TRAILER_BYTES - MAGIC_BYTES, "its length is impossible");
        if (footerBytes > MAX_FOOTER_BYTES) {
            throw file.version().unsupported("has a footer of more than 256 MB. Write it as several files.");
        }
        return footerBytes <= tailBytes - TRAILER_BYTES
                ? tail.after(tailBytes - TRAILER_BYTES - footerBytes).first(footerBytes)
                : file.read(length - TRAILER_BYTES - footerBytes, footerBytes);
    }

    private static MillraceException encrypted(FileVersion version) {
        return version.unsupported("is an encrypted Parquet file. Decrypt it first.");
    }

    private static ParquetFile summarise(
            FileStatus status, FileVersion version, FileMetaData metadata, long dataEnd, Footers footers)
            throws IOException {
        Writer writer = Writer.of(metadata);
        FileSchema schema = footers.schema(version, required(metadata.getSchema()), writer);
        List<StoredColumn> leaves = schema.leaves();
        boolean hasOrders = metadata.getColumn_ordersSize() == leaves.size();
        List<Group> groups = new ArrayList<>(1);
        long rows = 0;
        for (RowGroup group : required(metadata.getRow_groups())) {
            checkGroup(version, group, leaves.size());
            if (group.getNum_rows() == 0) {
                continue;
            }
            List<ChunkSummary> chunks = new ArrayList<>(leaves.size());
            for (int leaf = 0; leaf < leaves.size(); leaf++) {
                ColumnOrder order =
                        hasOrders ? required(metadata.getColumn_orders()).get(leaf) : null;
                ChunkSummary summary = ChunkSummary.of(
                        leaves.get(leaf), required(group.getColumns()).get(leaf), order, writer);
                checkChunk(summary.chunk(), group.getNum_rows(), dataEnd);
                chunks.add(summary);
            }
            groups.add(new Group(group.getNum_rows(), chunks));
            rows += group.getNum_rows();
        }
        return new ParquetFile(
                status,
                version,
                schema,
                rows,
                groups.size(),
                footers.rowGroups().add(PackedChunks.pack(groups)));
    }

    private static void checkGroup(FileVersion version, RowGroup group, int leaves) {
        MalformedException.check(group.getColumnsSize() == leaves, "a row group does not match the schema");
        long rows = group.getNum_rows();
        for (ColumnChunk chunk : required(group.getColumns())) {
            if (chunk.isSetFile_path() && !required(chunk.getFile_path()).isEmpty()) {
                throw version.unsupported("only describes other files. Name their folder instead.");
            }

            long values = required(chunk.getMeta_data()).getNum_values();
            MalformedException.check(
                    rows == 0 ? values == 0 : rows > 0 && values >= rows,
                    "a row group and its columns disagree on the number of rows");
        }
    }

    private static void checkChunk(Chunk chunk, long rows, long dataEnd) {
        if ((chunk.column().maxRepetition() == 0 && chunk.values() != rows)
                || chunk.start() < MAGIC_BYTES
                || chunk.storedBytes() <= 0
                || chunk.storedBytes() > dataEnd - chunk.start()) {
            throw new MalformedException(
                    "column \"" + chunk.column().name() + "\" has an impossible place or number of rows");
        }
    }
}
