package io.millrace.formats.text;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileTable;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/**
 * The lines of text files, which may be compressed, as valid UTF-8 without byte-order mark or line ends. Beside each
 * line are its file and its position there. A batch holds lines of one file, and {@code line} is a {@link BytesColumn}.
 */
public final class LineTable implements FileTable {
    public static final int LINE = 0;
    public static final int FILE = 1;
    public static final int POSITION = 2;

    private static final Schema SCHEMA = Schema.of(
            new Field("line", DataType.STRING),
            new Field("file", DataType.STRING),
            new Field("position", DataType.BIGINT));

    private final Configuration conf;
    private final String name;
    private final Schema schema;
    private final List<TextFile> files;
    private final ReadOptions options;

    /** The schema is {@link #SCHEMA} or its first columns. */
    private LineTable(Configuration conf, String name, Schema schema, List<TextFile> files, ReadOptions options) {
        this.conf = conf;
        this.name = name;
        this.schema = schema;
        this.files = files;
        this.options = options;
    }

    public static FileTable open(Configuration conf, String name, List<FileStatus> files, ReadOptions options)
            throws IOException {
        return new LineTable(conf, name, SCHEMA, TextFile.of(conf, files, options), options);
    }

    /** Plain text as users see it, with the one column {@code line}. */
    public static FileTable openPlain(Configuration conf, String name, List<FileStatus> files, ReadOptions options)
            throws IOException {
        return new LineTable(conf, name, SCHEMA.select(List.of(LINE)), TextFile.of(conf, files, options), options);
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
    public FileTable only(List<Integer> chosen) {
        return new LineTable(conf, name, schema, chosen.stream().map(files::get).toList(), options);
    }

    @Override
    public Scan scan(List<Integer> columns, @Nullable Expr filter) {
        List<Integer> scanned = List.copyOf(columns);
        List<TextSource> sources = new ArrayList<>(files.size());
        for (TextFile file : files) {
            sources.add(new LineSource(file, scanned));
        }
        return new TextScan(conf, "Text", sources, columns.size(), options);
    }
}
