package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.Setting;
import io.millrace.formats.FileTable;
import io.millrace.formats.MergedSchema;
import io.millrace.formats.Parallel;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.RowRanges;
import io.millrace.formats.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Parquet files as one table. */
public final class ParquetTable implements FileTable {
    /** The configuration key that, set to false, makes a scan read every row whatever its filter. */
    public static final String SKIPPING_KEY = "millrace.parquet.skipping";

    /** The most heap for what one table's footers say of row groups. The rest goes to a temporary file. */
    public static final Setting FOOTER_MEMORY = new Setting("millrace.parquet.footer-memory", 0, 64 * ByteSize.GIB);

    /** The most that a process keeps of all tables' footers between its runs. By default nothing. */
    public static final Setting KEPT_FOOTERS = new Setting("millrace.parquet.kept-footers", 0, 64 * ByteSize.GIB);

    /** Beyond one table's budget, a scan reads the narrowest gaps between its rows, to hold no more than this. */
    private static final int MOST_RANGES_OF_FILE = 128;

    private final Configuration conf;
    private final String name;
    private final Schema schema;
    private final List<TableFile> files;
    private final Footers footers;

    ParquetTable(Configuration conf, String name, Schema schema, List<TableFile> files, Footers footers) {
        this.conf = conf;
        this.name = name;
        this.schema = schema;
        this.files = files;
        this.footers = footers;
    }

    /** Reads the footers of some files. They describe themselves, so no option bears on them. */
    public static FileTable open(Configuration conf, String name, List<FileStatus> files, ReadOptions options)
            throws IOException {
        Storage storage = new Storage(conf);
        Footers shared = new Footers(conf);
        List<ParquetFile> footers = Parallel.map(
                files, Parallel.threadsFor(files), file -> ParquetFile.read(storage, file, shared, node -> {}));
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
        return new ParquetTable(conf, name, merged.schema(), members, shared);
    }

    /** Gives this table under each run's own configuration. It holds on to none, and so to nobody's credentials. */
    public Function<Configuration, FileTable> forAnyRun() {
        return forAnyRun(name, schema, files, footers);
    }

    private static Function<Configuration, FileTable> forAnyRun(
            String name, Schema schema, List<TableFile> files, Footers footers) {
        return conf -> new ParquetTable(conf, name, schema, files, footers);
    }

    /** Roughly what is held of its schemas and row groups. */
    public long footerBytes() {
        return footers.bytes();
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
        return new ParquetTable(conf, name, schema, some, footers);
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
        List<FileStatus> statuses = new ArrayList<>();
        for (TableFile file : files) {
            statuses.add(file.footer().status());
        }
        Storage storage = new Storage(conf);
        boolean isSmall = footers.rowGroups().isWithinBudget();
        int threads = condition instanceof Condition.Unknown ? 1 : Parallel.threadsFor(statuses);
        List<RowRanges> wanted = Parallel.map(files, threads, file -> {
            RowRanges rows = rowsToRead(storage, file, condition);
            return isSmall ? rows : rows.coveredBy(MOST_RANGES_OF_FILE);
        });
        List<FileScan> scanned = new ArrayList<>();
        List<Integer> read = List.copyOf(columns);
        long[] decodedBytes = new long[read.size()];
        for (int file = 0; file < files.size(); file++) {
            if (wanted.get(file).count() > 0) {
                scanned.add(new FileScan(files.get(file), schema, read, wanted.get(file), isSmall, decodedBytes));
            }
        }
        Sieve sieve = skipping == null ? null : Sieve.of(skipping, columns);
        return new ParquetScan(
                conf,
                schema.select(columns).types(),
                sieve,
                schema.size(),
                files,
                new ScannedRows(scanned),
                decodedBytes);
    }

    /** By their positions in the file. */
    private RowRanges rowsToRead(Storage storage, TableFile file, Condition condition) throws IOException {
        if (condition instanceof Condition.Unknown) {
            return RowRanges.of(0, file.footer().rows());
        }
        RowRanges.Builder inFile = new RowRanges.Builder();
        try (RowSkipper skipper = new RowSkipper(storage, schema, file)) {
            long firstRow = 0;
            for (ParquetFile.Group group : file.footer().groups()) {
                RowRanges rows = skipper.rowsToRead(group, condition);
                for (int range = 0; range < rows.count(); range++) {
                    inFile.add(firstRow + rows.from(range), firstRow + rows.to(range));
                }
                firstRow += group.rows();
            }
        }
        return inFile.build();
    }
}
