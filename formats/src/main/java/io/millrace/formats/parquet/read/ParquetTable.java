package io.millrace.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileTable;
import io.millrace.formats.MergedSchema;
import io.millrace.formats.Parallel;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Parquet files as one table. */
public final class ParquetTable implements FileTable {
    private final Configuration conf;
    private final String name;
    private final List<ParquetFile> files;
    private final MergedSchema merged;
    private final Schema schema;

    /** Each file's place in the list that the schema was merged from. */
    private final IdentityHashMap<ParquetFile, Integer> numbers;

    private ParquetTable(
            Configuration conf,
            String name,
            List<ParquetFile> files,
            MergedSchema merged,
            IdentityHashMap<ParquetFile, Integer> numbers) {
        this.conf = conf;
        this.name = name;
        this.files = files;
        this.merged = merged;
        this.schema = merged.schema();
        this.numbers = numbers;
    }

    /** Reads the footers of some files, whose rows then come in this order. */
    public static Table open(Configuration conf, String name, List<FileStatus> files) throws IOException {
        return open(conf, name, files, ReadOptions.INFERRED);
    }

    /** Reads the footers of some files, whose rows then come in this order. */
    public static FileTable open(Configuration conf, String name, List<FileStatus> files, ReadOptions options)
            throws IOException {
        List<ParquetFile> footers = Parallel.map(files, Parallel.WAITING_THREADS, file -> ParquetFile.read(conf, file));
        IdentityHashMap<ParquetFile, Integer> numbers = new IdentityHashMap<>();
        List<Schema> schemas = new ArrayList<>();
        for (ParquetFile file : footers) {
            numbers.put(file, schemas.size());
            schemas.add(new Schema(file.columns().stream().map(FileColumn::field).toList()));
        }
        return new ParquetTable(conf, name, footers, new MergedSchema(files, schemas), numbers);
    }

    @Override
    public FileTable only(List<Integer> chosen) {
        return new ParquetTable(conf, name, chosen.stream().map(files::get).toList(), merged, numbers);
    }

    private int position(ParquetFile file, int column) {
        return merged.position(requireNonNull(numbers.get(file)), column);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Scan scan(List<Integer> columns, @Nullable Expr filter) throws IOException {
        for (ParquetFile file : files) {
            for (int column : columns) {
                checkReadable(file, column);
            }
        }
        Condition condition = Condition.of(filter);
        int threads = condition instanceof Condition.Unknown ? 1 : Parallel.WAITING_THREADS;
        List<ParquetScan.Part> parts = new ArrayList<>();
        for (List<ParquetScan.Part> ofFile : Parallel.map(files, threads, file -> plan(file, columns, condition))) {
            parts.addAll(ofFile);
        }
        return new ParquetScan(conf, schema.select(columns).types(), schema.size(), files, parts);
    }

    /** Whether a file lacks a column, or has it with the type that holds only nulls. */
    boolean isAllNull(ParquetFile file, int column) {
        int position = position(file, column);
        return position < 0 || file.columns().get(position).field().type().kind() == DataType.Kind.NULL;
    }

    /** Null if the column is all null in this file, or cannot be scanned. */
    @Nullable
    ChunkSummary chunk(ParquetFile file, ParquetFile.Group group, int column) {
        return isAllNull(file, column) ? null : group.chunks()[position(file, column)];
    }

    private void checkReadable(ParquetFile file, int column) {
        if (isAllNull(file, column)) {
            return;
        }
        FileColumn found = file.columns().get(position(file, column));
        if (found.stored() == null) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED,
                    "Column \"" + found.field().name() + "\" of "
                            + file.version().path() + " has the type " + found.description()
                            + ", which cannot be read. Select the other columns.");
        }
    }

    private List<ParquetScan.Part> plan(ParquetFile file, List<Integer> columns, Condition condition)
            throws IOException {
        List<ParquetScan.Part> parts = new ArrayList<>();
        try (RowSkipper skipper = new RowSkipper(conf, this, file)) {
            for (ParquetFile.Group group : file.groups()) {
                RowRanges rows = skipper.rowsToRead(group, condition);
                if (rows.count() > 0) {
                    parts.add(part(file, group, columns, rows));
                }
            }
        }
        return parts;
    }

    private ParquetScan.Part part(ParquetFile file, ParquetFile.Group group, List<Integer> columns, RowRanges rows) {
        @Nullable Chunk[] chunks = new Chunk[columns.size()];
        long[] decodedBytes = new long[columns.size()];
        for (int i = 0; i < chunks.length; i++) {
            ChunkSummary summary = chunk(file, group, columns.get(i));
            if (summary == null) {
                decodedBytes[i] =
                        group.rows() * (schema.field(columns.get(i)).type().isBytes() ? 4 : 8);
                continue;
            }
            Codec codec = summary.chunk().codec();
            if (!codec.isSupported()) {
                throw file.version()
                        .unsupported("is compressed with " + codec + ". Write it with Snappy, zstd, LZ4 or gzip.");
            }
            chunks[i] = summary.chunk();
            decodedBytes[i] = summary.decodedBytes();
        }
        return new ParquetScan.Part(new Piece(file.version(), group.rows(), chunks, rows), decodedBytes);
    }
}
