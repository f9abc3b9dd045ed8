package io.millrace.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;

/** The values of a single column, one to a line. A null is an empty line. */
final class PlainLines implements LineFormat {
    private final String column;
    private final TextColumns text;

    PlainLines(Schema schema) {
        column = schema.field(0).name();
        text = new TextColumns(schema);
    }

    @Override
    public byte[] preamble() {
        return new byte[0];
    }

    @Override
    public List<String> separators() {
        return List.of("", "\n");
    }

    @Override
    public String nullText() {
        return "";
    }

    @Override
    public BytesColumn fields(int only, Column values) {
        BytesColumn fields = text.apply(only, values);
        for (int row = 0; row < fields.size(); row++) {
            refuseLineBreak(fields, row);
        }
        return fields;
    }

    private void refuseLineBreak(BytesColumn values, int row) {
        byte[] bytes = values.bytes();
        int from = values.offsets()[row];
        for (int at = from, end = values.offsets()[row + 1]; at < end; at++) {
            if (bytes[at] == '\n' || bytes[at] == '\r') {
                throw new MillraceException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Column \"" + column + "\" has a line break after \""
                                + new String(bytes, from, Math.min(at - from, 60), UTF_8)
                                + "\", which would make two rows of plain text. Replace it, or give --format csv or"
                                + " jsonl.");
            }
        }
    }
}
