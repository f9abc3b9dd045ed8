package io.millrace.formats.csv;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileTable;
import io.millrace.formats.Parallel;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.SchemaText;
import io.millrace.formats.text.TextFile;
import io.millrace.formats.text.TextScan;
import io.millrace.formats.text.TextSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Delimited text files as a table. Whatever the options do not say is inferred from the files. */
public final class CsvTable implements FileTable {
    private final Configuration conf;
    private final String name;
    private final List<TextFile> files;
    private final Findings findings;

    /** What was learnt from all the files, which holds for any part of them. */
    private record Findings(
            List<Header> headers,
            TableColumns columns,
            List<ColumnFormat> formats,
            Schema schema,
            Spellings spellings,
            ReadOptions options) {}

    private CsvTable(Configuration conf, String name, List<TextFile> files, Findings findings) {
        this.conf = conf;
        this.name = name;
        this.files = files;
        this.findings = findings;
    }

    /** Reads the start of every file, and a sample of the values. */
    public static FileTable open(Configuration conf, String name, List<FileStatus> statuses, ReadOptions options)
            throws IOException {
        List<TextFile> files = TextFile.of(conf, statuses, options);
        Schema given = options.get("schema").map(SchemaText::parse).orElseGet(Schema::of);
        List<Header> headers = headers(new Sniffer(conf, options, given.names()), files);
        List<Header> filled =
                headers.stream().filter(header -> !header.isEmptyFile()).toList();
        if (filled.isEmpty() && given.size() == 0) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED_FILE,
                    name
                            + " is empty, without even a header, so its columns are unknown. Check whatever wrote it, or give"
                            + " --schema to read it as a table of no rows.");
        }
        TableColumns columns =
                new TableColumns(statuses, headers, filled.isEmpty() ? Header.NONE : filled.get(0), given);
        Spellings spellings = Spellings.of(
                options,
                filled.stream()
                        .map(header -> header.layout().dialect().delimiter())
                        .collect(Collectors.toSet()));
        List<ColumnFormat> formats = new Inference(conf, files, headers, columns, spellings, options).formats();
        Schema schema = new Schema(formats.stream().map(ColumnFormat::field).toList());
        return new CsvTable(conf, name, files, new Findings(headers, columns, formats, schema, spellings, options));
    }

    private static List<Header> headers(Sniffer sniffer, List<TextFile> files) throws IOException {
        List<Header> headers = new ArrayList<>();
        for (TextFile file : files) {
            Sniffer.Lead lead = sniffer.lead(file).orElse(null);
            headers.add(lead == null ? Header.NONE : lead.header());
            if (lead != null) {
                List<TextFile> others = files.subList(headers.size(), files.size());
                headers.addAll(Parallel.map(others, Parallel.WAITING_THREADS, other -> sniffer.header(other, lead)));
                break;
            }
        }
        return headers;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return findings.schema();
    }

    @Override
    public FileTable only(List<Integer> chosen) {
        return new CsvTable(conf, name, chosen.stream().map(files::get).toList(), findings);
    }

    @Override
    public Scan scan(List<Integer> columns, @Nullable Expr filter) {
        List<ColumnFormat> formats =
                columns.stream().map(findings.formats()::get).toList();
        for (ColumnFormat format : formats) {
            if (format.ambiguity() != null) {
                throw new MillraceException(ErrorCode.AMBIGUOUS_INPUT, name + ": " + format.ambiguity());
            }
        }
        List<TextSource> sources = new ArrayList<>();
        Header first = null;
        for (TextFile file : files) {
            Header header = findings.headers().get(file.index());
            if (!header.isEmptyFile()) {
                int[] fields = columns.stream()
                        .mapToInt(column -> findings.columns().field(file.index(), column))
                        .toArray();
                sources.add(new FileSource(
                        file,
                        header.layout(),
                        formats,
                        fields,
                        findings.spellings(),
                        findings.options().scansBounds()));
                first = first == null ? header : first;
            }
        }
        String layout = first == null
                ? ""
                : " separated by " + first.layout().dialect() + (first.names().isEmpty() ? " without" : " with")
                        + " a header";
        String description = "CSV" + layout + ", " + columns.size() + " of " + schema().size() + " columns";
        return new TextScan(conf, description, sources, columns.size(), findings.options());
    }
}
