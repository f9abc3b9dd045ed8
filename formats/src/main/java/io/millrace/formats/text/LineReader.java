package io.millrace.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Words;
import io.millrace.formats.ReadLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the lines of one piece. They end in LF, CRLF or CR. */
final class LineReader implements BatchReader {
    private final TextWindow window;
    private final List<Integer> columns;
    private final ReadLog log;
    private final int[] starts;
    private final int[] ends;

    LineReader(TextWindow window, List<Integer> columns, ReadLog log) {
        this.window = window;
        this.columns = columns;
        this.log = log;
        this.starts = new int[Math.min(Batch.TARGET_ROWS, window.bytes().length / 16)];
        this.ends = new int[starts.length];
    }

    @Override
    public @Nullable Batch next() throws IOException {
        if (window.offset() == 0 && window.piece().ordinal() > 0) {
            window.skipLine();
        }
        while (window.hasRecord()) {
            int from = window.at();
            int count = findLines();
            if (window.at() == from) {
                window.fill();
            } else if (window.validUntil(from, window.at()) < window.at()) {
                count = rejectBadlyEncoded(count);
            }
            if (count > 0) {
                return batch(count);
            }
        }
        return null;
    }

    private int findLines() {
        byte[] bytes = window.bytes();
        int at = window.at();
        int stop = Math.min(window.ownedLimit(), at + Batch.TARGET_BYTES);
        int count = 0;
        while (count < starts.length && at < stop) {
            int end = Words.findLineEnd(bytes, at);
            int next = window.afterLineEnd(end);
            if (next == TextWindow.INCOMPLETE) {
                break;
            }
            starts[count] = count == 0 ? window.afterByteOrderMark(at) : at;
            ends[count] = end;
            // A file of only a byte-order mark has no line.
            count += starts[count] < next ? 1 : 0;
            at = next;
        }
        window.moveTo(at);
        return count;
    }

    private int rejectBadlyEncoded(int count) throws IOException {
        int kept = 0;
        for (int line = 0; line < count; line++) {
            if (window.validUntil(starts[line], ends[line]) < ends[line]) {
                log.rejected(window.badlyEncoded(starts[line], ends[line]));
            } else {
                starts[kept] = starts[line];
                ends[kept++] = ends[line];
            }
        }
        return kept;
    }

    private Batch batch(int count) {
        List<Column> batch = new ArrayList<>(columns.size());
        for (int column : columns) {
            batch.add(
                    switch (column) {
                        case LineTable.LINE -> lines(count);
                        case LineTable.FILE -> fileName(count);
                        default -> positions(count);
                    });
        }
        return new Batch(count, batch);
    }

    private Column lines(int count) {
        byte[] text = new byte[ends[count - 1] - starts[0]];
        int[] offsets = new int[count + 1];
        for (int line = 0; line < count; line++) {
            int length = ends[line] - starts[line];
            Bytes.append(window.bytes(), starts[line], text, offsets[line], length);
            offsets[line + 1] = offsets[line] + length;
        }
        return new BytesColumn(count, text, offsets, null);
    }

    private Column fileName(int count) {
        byte[] name = window.name().getBytes(UTF_8);
        return new DictionaryColumn(
                count, new int[count], new BytesColumn(1, name, new int[] {0, name.length}, null), null);
    }

    private Column positions(int count) {
        long origin = window.position(0);
        long[] positions = new long[count];
        for (int line = 0; line < count; line++) {
            positions[line] = origin + starts[line];
        }
        return new LongColumn(count, positions, null);
    }

    @Override
    public double progress() {
        return window.progress();
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}
