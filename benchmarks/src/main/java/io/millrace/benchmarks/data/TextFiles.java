package io.millrace.benchmarks.data;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Writes rows in the formats that are text. */
final class TextFiles {
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

    private TextFiles() {}

    static <R> void writeCsv(Path file, List<TableColumn<R>> columns, Iterable<R> rows) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(columns.stream().map(TableColumn::name).collect(Collectors.joining(",", "", "\n")));
            for (R row : rows) {
                for (int index = 0; index < columns.size(); index++) {
                    out.write(csvField(columns.get(index).text().apply(row)));
                    out.write(index == columns.size() - 1 ? '\n' : ',');
                }
            }
        }
    }

    private static String csvField(String value) {
        boolean plain = value.indexOf(',') < 0 && value.indexOf('"') < 0 && value.indexOf('\n') < 0;
        return plain ? value : '"' + value.replace("\"", "\"\"") + '"';
    }

    static <R> void writeJsonLines(Path file, List<TableColumn<R>> columns, Iterable<R> rows) throws IOException {
        try (JsonGenerator out = JSON.createGenerator(Files.newOutputStream(file))) {
            for (R row : rows) {
                out.writeStartObject();
                for (TableColumn<R> column : columns) {
                    out.writeFieldName(column.name());
                    if (column.isNumber()) {
                        out.writeNumber(column.text().apply(row));
                    } else {
                        out.writeString(column.text().apply(row));
                    }
                }
                out.writeEndObject();
                out.writeRaw('\n');
            }
        }
    }

    static <R> void writeLines(Path file, TableColumn<R> column, Iterable<R> rows) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (R row : rows) {
                out.write(column.text().apply(row));
                out.write('\n');
            }
        }
    }
}
