package io.millrace.formats.json;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileTable;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.SchemaText;
import io.millrace.formats.text.LineTable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Files of JSON Lines as one table. */
public final class JsonTable implements FileTable {
    private final FileTable lines;
    private final Slot record;
    private final ReadOptions options;

    private JsonTable(FileTable lines, Slot record, ReadOptions options) {
        this.lines = lines;
        this.record = record;
        this.options = options;
    }

    /** Infers the columns, and the types of those that the option {@code schema} does not name. */
    public static FileTable open(Configuration conf, String name, List<FileStatus> files, ReadOptions options)
            throws IOException {
        FileTable lines = LineTable.open(conf, name, files, options);
        Schema given = options.get("schema").map(SchemaText::parse).orElseGet(Schema::of);
        return new JsonTable(lines, Inference.infer(conf, lines, given, options), options);
    }

    @Override
    public String name() {
        return lines.name();
    }

    @Override
    public Schema schema() {
        return new Schema(record.type().children());
    }

    @Override
    public FileTable only(List<Integer> files) {
        return new JsonTable(lines.only(files), record, options);
    }

    @Override
    public Scan scan(List<Integer> columns, @Nullable Expr filter) throws IOException {
        return new JsonScan(
                lines.scan(Records.LINE_COLUMNS, null), new JsonRows(record, List.copyOf(columns)), options);
    }
}
