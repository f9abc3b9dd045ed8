package io.millrace.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.PlainSize;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Weaves columns of finished text into lines. */
final class LineWriter implements BatchSink {
    private static final int BUFFER_BYTES = 1 << 16;

    /** {@link Bytes#append} is fastest with this much room after the value, on both sides. */
    private static final int SLACK = 16;

    private final OutputStream out;
    private final LineFormat format;

    /** A line of nulls. What stands between any two values is a piece of it. */
    private final byte[] nullLine;

    /** Where each field's null starts in that line, and last its length. */
    private final int[] nullStarts;

    private final int nullLength;

    private final byte[] buffer = new byte[BUFFER_BYTES + SLACK];
    private boolean started;
    private int used;

    LineWriter(OutputStream out, LineFormat format) {
        this.out = out;
        this.format = format;
        List<String> separators = format.separators();
        nullLine = (String.join(format.nullText(), separators) + " ".repeat(SLACK)).getBytes(UTF_8);
        nullLength = format.nullText().getBytes(UTF_8).length;
        nullStarts = new int[separators.size()];
        for (int field = 0, at = 0; field < nullStarts.length; field++) {
            nullStarts[field] = at + separators.get(field).getBytes(UTF_8).length;
            at = nullStarts[field] + nullLength;
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        start();
        PlainSize.inParts(batch, this::write);
    }

    @Override
    public void finish() throws IOException {
        try (out) {
            start();
            flush();
        }
    }

    private void start() throws IOException {
        if (!started) {
            started = true;
            byte[] preamble = format.preamble();
            append(preamble, 0, preamble.length);
        }
    }

    private void write(Batch batch) throws IOException {
        Fields fields = new Fields(batch, format);
        for (int row = 0; row < batch.size(); row++) {
            writeLine(fields, row);
        }
    }

    private void writeLine(Fields fields, int row) throws IOException {
        int copied = 0;
        for (int word = 0; word < fields.wordsPerRow; word++) {
            for (long left = fields.present(row, word); left != 0; left &= left - 1) {
                int column = word * Long.SIZE + Long.numberOfTrailingZeros(left);
                int[] offsets = fields.offsets[column];
                int value = fields.taken[column]++;
                append(nullLine, copied, nullStarts[column] - copied);
                append(fields.bytes[column], offsets[value], offsets[value + 1] - offsets[value]);
                copied = nullStarts[column] + nullLength;
            }
        }
        append(nullLine, copied, nullStarts[nullStarts.length - 1] - copied);
    }

    private void append(byte[] bytes, int from, int length) throws IOException {
        if (length > BUFFER_BYTES - used) {
            spill(bytes, from, length);
        } else {
            Bytes.append(bytes, from, buffer, used, length);
            used += length;
        }
    }

    private void spill(byte[] bytes, int from, int length) throws IOException {
        for (int at = from, end = from + length; at < end; ) {
            if (used == BUFFER_BYTES) {
                flush();
            }
            int count = Math.min(end - at, BUFFER_BYTES - used);
            System.arraycopy(bytes, at, buffer, used, count);
            used += count;
            at += count;
        }
    }

    private void flush() throws IOException {
        out.write(buffer, 0, used);
        used = 0;
    }
}
