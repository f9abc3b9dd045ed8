package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileTable;
import io.millrace.formats.FileVersion;
import io.millrace.formats.MergedSchema;
import io.millrace.formats.Parallel;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.RowRanges;
import io.millrace.formats.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Parquet files as one table. */
public final class ParquetTable implements FileTable {
    /** The configuration key that, set to false, makes a scan read every row whatever its filter. */
    public static final String SKIPPING_KEY = "millrace.parquet.skipping";

    private final Configuration conf;
    private final String name;
    private final Schema schema;
    private final List<TableFile> files;

    ParquetTable(Configuration conf, String name, Schema schema, List<TableFile> files) {
        this.conf = conf;
        this.name = name;
        this.schema = schema;
        this.files = files;
    }

    /** Reads the footers of some files. They describe themselves, so no option bears on them. */
    public static FileTable open(Configuration conf, String name, List<FileStatus> files, ReadOptions options)
            throws IOException {
        Storage storage = new Storage(conf);
        AtomicReference<FileSchema> latest = new AtomicReference<>();
        List<ParquetFile> footers = Parallel.map(
                files, Parallel.threadsFor(files), file -> ParquetFile.read(storage, file, latest, node -> {}));
        List<Schema> schemas = new ArrayList<>();
        for (ParquetFile file : footers) {
            schemas.add(file.schema().schema());
        }
        MergedSchema merged = new MergedSchema(files, schemas);
        List<TableFile> members = new ArrayList<>();
        for (ParquetFile file : footers) {
            int number = members.size();
            members.add(new TableFile(file, column -> merged.position(number, column), null));
        }
        return new ParquetTable(conf, name, merged.schema(), members);
    }

    /** Whether scans may skip rows. Refuses a value of {@link #SKIPPING_KEY} that is neither true nor false. */
    public static boolean skips(Configuration conf) {
        String value = conf.getTrimmed(SKIPPING_KEY, "true");
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, SKIPPING_KEY + " is " + value + ". Give true or false.");
        }
        return value.equalsIgnoreCase("true");
    }

    @Override
    public ParquetTable only(List<Integer> chosen) {
        List<TableFile> some = new ArrayList<>(chosen.size());
        for (int file : chosen) {
            some.add(files.get(file));
        }
        return new ParquetTable(conf, name, schema, some);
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
        return plan(columns, filter);
    }

    /** As {@link Scan#sample}, in this many runs. Each costs about a page of each column. */
    public List<Batch> sample(List<Integer> columns, int rows, int runs) throws IOException {
        return plan(columns, null).sample(rows, runs);
    }

    private ParquetScan plan(List<Integer> columns, @Nullable Expr filter) throws IOException {
        Expr skipping = filter != null && skips(conf) ? filter : null;
        Condition condition = Condition.of(skipping);
        List<ParquetFile> footers = new ArrayList<>();
        List<FileStatus> statuses = new ArrayList<>();
        for (TableFile file : files) {
            footers.add(file.footer());
            statuses.add(file.footer().status());
        }
        Storage storage = new Storage(conf);
        int threads = condition instanceof Condition.Unknown ? 1 : Parallel.threadsFor(statuses);
        List<ParquetScan.Part> parts = new ArrayList<>();
        for (List<ParquetScan.Part> ofFile :
                Parallel.map(files, threads, file -> plan(storage, file, columns, condition))) {
            parts.addAll(ofFile);
        }
        Sieve sieve = skipping == null ? null : Sieve.of(skipping, columns);
        return new ParquetScan(conf, schema.select(columns).types(), sieve, schema.size(), footers, parts);
    }

    private List<ParquetScan.Part> plan(Storage storage, TableFile file, List<Integer> columns, Condition condition)
            throws IOException {
        List<ParquetScan.Part> parts = new ArrayList<>();
        try (RowSkipper skipper = new RowSkipper(storage, schema, file)) {
            long firstRow = 0;
            for (ParquetFile.Group group : file.footer().groups()) {
                RowRanges rows = skipper.rowsToRead(group, condition);
                if (rows.count() > 0) {
                    Deletions deletions = file.deleted() == null ? null : new Deletions(file.deleted(), firstRow);
                    parts.add(part(file, group, columns, rows, deletions));
                }
                firstRow += group.rows();
            }
        }
        return parts;
    }

    private ParquetScan.Part part(
            TableFile file,
            ParquetFile.Group group,
            List<Integer> columns,
            RowRanges rows,
            @Nullable Deletions deletions) {
        FileVersion version = file.footer().version();
        @Nullable ColumnChunks[] scanned = new ColumnChunks[columns.size()];
        long[] decodedBytes = new long[columns.size()];
        for (int i = 0; i < scanned.length; i++) {
            Shape shape = file.shape(columns.get(i));
            if (shape == null) {
                decodedBytes[i] =
                        group.rows() * (schema.field(columns.get(i)).type().isBytes() ? 4 : 8);
                continue;
            }
            List<Chunk> chunks = new ArrayList<>(1);
            decodedBytes[i] = shape.type().isNested() ? 4 * group.rows() : 0;
            for (ChunkSummary summary : file.chunks(group, columns.get(i))) {
                Codec codec = summary.chunk().codec();
                if (!codec.isSupported()) {
                    throw version.unsupported(
                            "is compressed with " + codec + ". Write it with Snappy, zstd, LZ4 or gzip.");
                }
                chunks.add(summary.chunk());
                decodedBytes[i] += summary.decodedBytes();
            }
            scanned[i] = new ColumnChunks(shape, List.copyOf(chunks));
        }
        return new ParquetScan.Part(new Piece(version, group.rows(), scanned, rows, deletions), decodedBytes);
    }
}
