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

    /** Short text is copied as whole words, which needs room after it. */
    private static final int SLACK = 3 * Long.BYTES;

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
        for (int from = 0, to; from < batch.size(); from = to) {
            to = fields.spell(from);
            writeLines(fields, from, to);
        }
    }

    private void writeLines(Fields fields, int from, int to) throws IOException {
        for (int row = from; row < to; row++) {
            writeLine(fields, row);
        }
    }

    private void writeLine(Fields fields, int row) throws IOException {
        byte[] target = buffer;
        int at = used;
        int copied = 0;
        for (int word = 0; word < fields.wordsPerRow; word++) {
            for (long left = fields.present(row, word); left != 0; left &= left - 1) {
                int column = word * Long.SIZE + Long.numberOfTrailingZeros(left);
                int[] offsets = fields.offsets[column];
                int value = fields.taken[column]++;
                byte[] text = fields.bytes[column];
                int from = offsets[value];
                int length = offsets[value + 1] - from;
                int gap = nullStarts[column] - copied;
                if (length > BUFFER_BYTES - at - gap) {
                    used = at;
                    append(nullLine, copied, gap);
                    append(text, from, length);
                    at = used;
                } else {
                    if (gap <= Long.BYTES) {
                        Bytes.putLong(target, at, Bytes.getLong(nullLine, copied));
                    } else {
                        System.arraycopy(nullLine, copied, target, at, gap);
                    }
                    copyValue(text, from, target, at + gap, length);
                    at += gap + length;
                }
                copied += gap + nullLength;
            }
        }
        used = at;
        append(nullLine, copied, nullStarts[nullStarts.length - 1] - copied);
    }

    /** Three words hold any usual number or time, so the branch is predictable. */
    private static void copyValue(byte[] text, int from, byte[] target, int at, int length) {
        if (length <= SLACK && from <= text.length - SLACK) {
            Bytes.putLong(target, at, Bytes.getLong(text, from));
            Bytes.putLong(target, at + Long.BYTES, Bytes.getLong(text, from + Long.BYTES));
            Bytes.putLong(target, at + 2 * Long.BYTES, Bytes.getLong(text, from + 2 * Long.BYTES));
        } else {
            System.arraycopy(text, from, target, at, length);
        }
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
