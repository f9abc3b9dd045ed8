package io.millrace.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.type.Schema;
import java.io.IOException;

/** Prints all rows as CSV with a header. A null is an empty field, and the empty string is {@code ""}. */
final class CsvPrinter implements BatchSink {
    private static final int BUFFER_BYTES = 1 << 16;

    private final Console console;
    private final TextColumns text;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int used;

    CsvPrinter(Schema schema, Console console) throws IOException {
        this.console = console;
        text = new TextColumns(schema);
        for (int i = 0; i < schema.size(); i++) {
            byte[] name = schema.field(i).name().getBytes(UTF_8);
            field(name, 0, name.length);
            put(i == schema.size() - 1 ? '\n' : ',');
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        BytesColumn[] columns = text.apply(batch);
        for (int row = 0; row < batch.size(); row++) {
            for (int i = 0; i < columns.length; i++) {
                BytesColumn column = columns[i];
                if (!column.isNull(row)) {
                    field(column.bytes(), column.offsets()[row], column.offsets()[row + 1]);
                }
                put(i == columns.length - 1 ? '\n' : ',');
            }
        }
    }

    @Override
    public void finish() throws IOException {
        flush();
    }

    private void field(byte[] bytes, int from, int to) throws IOException {
        boolean quoted = needsQuotes(bytes, from, to);
        if (!quoted && to - from <= buffer.length - used) {
            Bytes.append(bytes, from, buffer, used, to - from);
            used += to - from;
            return;
        }
        if (quoted) {
            put('"');
        }
        for (int i = from; i < to; i++) {
            if (bytes[i] == '"') {
                put('"');
            }
            put(bytes[i]);
        }
        if (quoted) {
            put('"');
        }
    }

    private static boolean needsQuotes(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            byte b = bytes[i];
            if (b <= ',' && (b == ',' || b == '"' || b == '\n' || b == '\r')) {
                return true;
            }
        }
        return from == to;
    }

    private void put(int b) throws IOException {
        if (used == buffer.length) {
            flush();
        }
        buffer[used++] = (byte) b;
    }

    private void flush() throws IOException {
        console.write(buffer, used);
        used = 0;
    }
}
