package io.millrace.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.batch.Words;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows as RFC 4180 spells them. A value is quoted where it could otherwise be taken for null or for several fields. */
final class CsvLines implements LineFormat {
    private static final String USUAL_DELIMITERS = ",;|\t\1";
    private static final String FORMULA_STARTS = "=+-@\t\r\n";

    private final Schema schema;
    private final CsvDialect dialect;
    private final TextColumns text;
    private final byte[] nullText;

    CsvLines(Schema schema, CsvDialect dialect) {
        this.schema = schema;
        this.dialect = dialect;
        text = new TextColumns(schema);
        nullText = dialect.nullText().getBytes(UTF_8);
    }

    @Override
    public byte[] preamble() {
        StringBuilder preamble = new StringBuilder(dialect.forExcel() ? "\uFEFF" : "");
        if (dialect.hasHeader()) {
            BytesColumn names = escape((BytesColumn) Values.column(DataType.STRING, schema.names()), true);
            List<String> separators = separators();
            for (int column = 0; column < names.size(); column++) {
                preamble.append(separators.get(column)).append(Values.get(DataType.STRING, names, column));
            }
            preamble.append(separators.get(names.size()));
        }
        return preamble.toString().getBytes(UTF_8);
    }

    @Override
    public List<String> separators() {
        List<String> separators = new ArrayList<>();
        for (int column = 0; column < schema.size(); column++) {
            separators.add(column == 0 ? "" : String.valueOf(dialect.delimiter()));
        }
        separators.add(dialect.forExcel() ? "\r\n" : "\n");
        return separators;
    }

    @Override
    public String nullText() {
        return dialect.nullText();
    }

    @Override
    public BytesColumn fields(int column, Column values) {
        DataType type = schema.field(column).type();
        BytesColumn fields = text.apply(column, values);
        return needsNoQuotes(type) ? fields : escape(fields, type.kind() == DataType.Kind.STRING || type.isNested());
    }

    /** Numbers, truth values and times hold no usual delimiter, and look like no null that is empty. */
    private boolean needsNoQuotes(DataType type) {
        return !type.isBytes()
                && !type.isNested()
                && nullText.length == 0
                && USUAL_DELIMITERS.indexOf(dialect.delimiter()) >= 0;
    }

    private BytesColumn escape(BytesColumn values, boolean isFreeText) {
        // A spreadsheet may split at another character than ours, which would put any part of a value first in a cell.
        boolean guarded = isFreeText && dialect.forExcel();
        boolean[] quoted = new boolean[values.size()];
        boolean anyQuoted = markSpecial(values, quoted);
        anyQuoted |= markNullLookalikes(values, quoted);
        anyQuoted |= isFreeText && schema.size() == 1 && markOtherDelimiters(values, quoted);
        if (!anyQuoted && !guarded) {
            return values;
        }
        byte[] bytes = values.bytes();
        int[] offsets = values.offsets();
        int size = values.size();
        byte[] escaped = new byte[Columns.checkLength(2L * (offsets[size] - offsets[0]) + 3L * size)];
        int[] ends = new int[size + 1];
        for (int row = 0; row < size; row++) {
            if (guarded || quoted[row]) {
                boolean disarmed = guarded && isFormula(bytes, offsets[row], offsets[row + 1]);
                ends[row + 1] = quote(bytes, offsets[row], offsets[row + 1], disarmed, escaped, ends[row]);
            } else {
                Bytes.append(bytes, offsets[row], escaped, ends[row], values.length(row));
                ends[row + 1] = ends[row] + values.length(row);
            }
        }
        return new BytesColumn(size, escaped, ends, null);
    }

    /** Marks the rows that hold the delimiter, a quote or a line break, looking at eight bytes at a time. */
    private boolean markSpecial(BytesColumn values, boolean[] marks) {
        byte[] bytes = values.bytes();
        int[] offsets = values.offsets();
        int end = offsets[values.size()];
        char delimiter = dialect.delimiter();
        boolean any = false;
        int row = 0;
        for (int at = offsets[0]; at < end; ) {
            if (at <= end - 8) {
                long word = Bytes.getLong(bytes, at);
                long found = Words.matches(word, Words.repeat(delimiter))
                        | Words.matches(word, Words.repeat('"'))
                        | Words.matches(word, Words.repeat('\n'))
                        | Words.matches(word, Words.repeat('\r'));
                if (found == 0) {
                    at += 8;
                    continue;
                }
                at += Long.numberOfTrailingZeros(found) >>> 3;
            } else if (bytes[at] != delimiter && bytes[at] != '"' && bytes[at] != '\n' && bytes[at] != '\r') {
                at++;
                continue;
            }
            while (offsets[row + 1] <= at) {
                row++;
            }
            marks[row] = true;
            any = true;
            at = offsets[row + 1];
        }
        return any;
    }

    /** A file of one column shows no delimiter, so a reader would take any of the usual ones for it. */
    private static boolean markOtherDelimiters(BytesColumn values, boolean[] marks) {
        boolean any = false;
        for (int row = 0; row < marks.length; row++) {
            for (int at = values.offsets()[row]; !marks[row] && at < values.offsets()[row + 1]; at++) {
                marks[row] = USUAL_DELIMITERS.indexOf(values.bytes()[at]) >= 0;
            }
            any |= marks[row];
        }
        return any;
    }

    private boolean markNullLookalikes(BytesColumn values, boolean[] marks) {
        int[] offsets = values.offsets();
        boolean any = false;
        for (int row = 0; row < marks.length; row++) {
            int length = values.length(row);
            boolean lookalike = isDumpedNull(values.bytes(), offsets[row], length)
                    || ((length == 0 || length == nullText.length)
                            && Arrays.equals(values.bytes(), offsets[row], offsets[row + 1], nullText, 0, length));
            if (lookalike) {
                marks[row] = true;
                any = true;
            }
        }
        return any;
    }

    /** Readers take a bare {@code \N} for null unless they are told otherwise. */
    private static boolean isDumpedNull(byte[] bytes, int from, int length) {
        return length == 2 && bytes[from] == '\\' && bytes[from + 1] == 'N';
    }

    private static boolean isFormula(byte[] bytes, int from, int to) {
        int first = from;
        while (first < to && bytes[first] == ' ') {
            first++;
        }
        return first < to && FORMULA_STARTS.indexOf(bytes[first]) >= 0;
    }

    private static int quote(byte[] bytes, int from, int to, boolean disarmed, byte[] target, int targetAt) {
        int end = targetAt;
        target[end++] = '"';
        if (disarmed) {
            target[end++] = '\'';
        }
        for (int at = from; at < to; at++) {
            target[end++] = bytes[at];
            if (bytes[at] == '"') {
                target[end++] = '"';
            }
        }
        target[end++] = '"';
        return end;
    }
}
