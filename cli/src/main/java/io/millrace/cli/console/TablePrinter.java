package io.millrace.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.write.TextColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Prints the first rows in aligned columns, and then how many there are. */
final class TablePrinter implements BatchSink {
    private static final int MAX_ROWS = 40;
    private static final int MAX_CELL_CHARACTERS = 60;

    private final Schema schema;
    private final Console console;
    private final TextColumns text;
    private final List<List<String>> rows = new ArrayList<>();
    private long rowCount;

    TablePrinter(Schema schema, Console console) {
        this.schema = schema;
        this.console = console;
        text = new TextColumns(schema);
    }

    @Override
    public void accept(Batch batch) {
        rowCount += batch.size();
        int shown = Math.min(batch.size(), MAX_ROWS - rows.size());
        if (shown > 0) {
            BytesColumn[] columns = text.apply(batch.gather(Columns.range(0, shown), 0, shown));
            for (int row = 0; row < shown; row++) {
                List<String> cells = new ArrayList<>();
                for (BytesColumn column : columns) {
                    cells.add(
                            column.isNull(row)
                                    ? "NULL"
                                    : cell(new String(
                                            column.bytes(), column.offsets()[row], column.length(row), UTF_8)));
                }
                rows.add(cells);
            }
        }
    }

    @Override
    public void finish() throws IOException {
        List<List<String>> lines = new ArrayList<>(rows);
        lines.add(0, schema.names().stream().map(TablePrinter::cell).toList());
        lines.add(
                1,
                Arrays.stream(TerminalText.widths(lines)).mapToObj("-"::repeat).toList());
        StringBuilder table = new StringBuilder(
                        TerminalText.columns(lines, i -> schema.field(i).type().isNumeric()))
                .append('\n');
        String count = Progress.rows(rowCount);
        table.append(
                rowCount > rows.size()
                        ? "(first " + rows.size() + " of " + count + "; redirect stdout or use -o for all)"
                        : "(" + count + ")");
        console.print(table.toString());
    }

    private static String cell(String value) {
        boolean tooLong = value.codePointCount(0, value.length()) > MAX_CELL_CHARACTERS;
        return TerminalText.oneLine(
                tooLong ? value.substring(0, value.offsetByCodePoints(0, MAX_CELL_CHARACTERS - 3)) + "..." : value);
    }
}
