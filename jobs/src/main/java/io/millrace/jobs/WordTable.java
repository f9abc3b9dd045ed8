package io.millrace.jobs;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Derivation;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.formats.Table;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The words of a table of text, one a row. A word is a run of anything but ASCII white space. */
final class WordTable implements Table {
    private static final Schema SCHEMA = Schema.of(new Field("word", DataType.STRING));
    private static final int GUESSED_WORD_BYTES = 6;
    private static final byte[] IS_LETTER = new byte[256];

    static {
        Arrays.fill(IS_LETTER, (byte) 1);
        " \t\n\u000B\f\r".chars().forEach(space -> IS_LETTER[space] = 0);
    }

    private final Table text;

    WordTable(Table text) {
        // Plain text may have partition columns after its line.
        boolean isOneColumn = text.schema().size() == 1 || text.schema().names().indexOf("line") == 0;
        if (!isOneColumn || text.schema().field(0).type().kind() != DataType.Kind.STRING) {
            throw new MillraceException(
                    ErrorCode.TYPE_MISMATCH,
                    "wordcount reads text or a single string column, but " + text.name() + " has " + text.schema()
                            + ".");
        }
        this.text = text;
    }

    @Override
    public String name() {
        return text.name();
    }

    @Override
    public Schema schema() {
        return SCHEMA;
    }

    @Override
    public Scan scan(List<Integer> columns, @Nullable Expr filter) throws IOException {
        return new WordScan(text.scan(List.of(0), null), new WordRows(List.copyOf(columns)));
    }

    static Batch words(Batch lines) {
        int[] present = Columns.presentRows(lines.column(0));
        BytesColumn text = BytesColumn.flatten(
                present.length == lines.size()
                        ? lines.column(0)
                        : lines.column(0).gather(present, 0, present.length));
        byte[] in = text.bytes();
        int[] lineStarts = text.offsets();
        int length = lineStarts[text.size()] - lineStarts[0];
        byte[] out = new byte[length + 1];
        int[] offsets = new int[(length + text.size()) / 2 + 3];
        int written = 0;
        int words = 0;
        for (int line = 0; line < text.size(); line++) {
            // Word ends are unpredictable, so every byte is stored, and counted only if it belongs.
            int inWord = 0;
            for (int at = lineStarts[line]; at < lineStarts[line + 1]; at++) {
                byte next = in[at];
                int isLetter = IS_LETTER[next & 0xFF];
                out[written] = next;
                written += isLetter;
                offsets[words + 1] = written;
                words += inWord & ~isLetter;
                inWord = isLetter;
            }
            words += inWord;
        }
        return new Batch(words, List.of(new BytesColumn(words, out, offsets, null)));
    }

    private record WordScan(Scan lines, WordRows words) implements Scan {
        @Override
        public long rows() {
            return lines.decodedBytes(0) / GUESSED_WORD_BYTES;
        }

        @Override
        public long storedBytes() {
            return lines.storedBytes();
        }

        @Override
        public long decodedBytes(int column) {
            return lines.decodedBytes(0) + rows() * Integer.BYTES;
        }

        @Override
        public String describe() {
            return "the words of " + lines.describe();
        }

        @Override
        public List<Split> splits(long targetBytes) throws IOException {
            return words.fromSplits(lines.splits(targetBytes));
        }

        @Override
        public List<Batch> sample(int rows) throws IOException {
            return words.fromAll(lines.sample(rows / 10 + 1), ReadLog.STRICT);
        }

        @Override
        public boolean isCertain() {
            return false;
        }
    }

    private record WordRows(List<Integer> columns) implements Derivation {
        @Override
        public Rows from(Rows lines, ReadLog log) {
            return () -> {
                for (Batch batch = lines.next(); batch != null; batch = lines.next()) {
                    Batch words = words(batch);
                    log.reshaped(batch.size(), words.size());
                    if (words.size() > 0) {
                        return words.select(columns);
                    }
                }
                return null;
            };
        }
    }
}
