package io.millrace.formats.csv;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadLog;
import io.millrace.formats.text.TextPiece;
import io.millrace.formats.text.TextWindow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the records of one piece as typed columns. */
final class CsvReader implements BatchReader {
    private static final int LONGEST_QUOTED_VALUE = 60;

    private final FileSource source;
    private final TextWindow window;
    private final ReadLog log;
    private final Records records;
    private final List<ColumnParser> parsers = new ArrayList<>();

    /** What has been seen of the columns whose type rests on no values. */
    private final Map<Integer, Evidence> untyped = new TreeMap<>();

    /** Why rows of the current block are rejected. */
    private final Map<Integer, String> reasons = new TreeMap<>();

    private long firstRecord = TextPiece.UNKNOWN;
    private boolean finished;

    CsvReader(FileSource source, TextWindow window, ReadLog log) {
        this.source = source;
        this.window = window;
        this.log = log;
        this.records = new Records(window, source.layout(), log);
        for (ColumnFormat format : source.formats()) {
            if (format.basis() == ColumnFormat.Basis.NO_VALUES && source.fields()[parsers.size()] >= 0) {
                untyped.put(parsers.size(), new Evidence(source.spellings(), null));
            }
            parsers.add(ColumnParser.of(format, source.spellings()));
        }
    }

    @Override
    public @Nullable Batch next() throws IOException {
        if (firstRecord == TextPiece.UNKNOWN) {
            Bounds.enter(window, source.layout());
            firstRecord = window.offset();
        }
        while (!finished) {
            int rows = records.next();
            if (rows == 0) {
                finish();
            } else {
                Batch batch = withoutRejected(parse(rows));
                if (batch.size() > 0) {
                    return batch;
                }
            }
        }
        return null;
    }

    private Batch parse(int rows) {
        List<Column> columns = new ArrayList<>(parsers.size());
        for (int column = 0; column < parsers.size(); column++) {
            ColumnFormat format = source.formats().get(column);
            int field = source.fields()[column];
            columns.add(
                    field < 0
                            ? Columns.allNull(format.field().type(), rows)
                            : parsers.get(column).parse(records, rows, field, row -> misfit(format, field, row)));
        }
        untyped.forEach((column, evidence) -> evidence.add(records, rows, source.fields()[column]));
        return new Batch(rows, columns);
    }

    private void misfit(ColumnFormat format, int field, int row) {
        String value = records.tokens.text(row * records.width + field);
        String shown = value.length() > LONGEST_QUOTED_VALUE ? value.substring(0, LONGEST_QUOTED_VALUE) + "..." : value;
        String problem = "\"" + shown + "\" in column \"" + format.field().name() + "\" does not fit "
                + format.field().type();
        if (format.basis() != ColumnFormat.Basis.GIVEN) {
            throw misguessed(
                    records.badRecord(row, problem + ", which was inferred from a sample")
                            .failure()
                            .detail(),
                    format);
        }
        reasons.putIfAbsent(
                row,
                problem
                        + ". Correct the value or --schema, or see --null, --date-format, --decimal-mark and --max-bad-records.");
    }

    private static MillraceException misguessed(String problem, ColumnFormat format) {
        return new MillraceException(
                ErrorCode.TYPE_MISGUESSED,
                problem + ". Give the column's type with --schema, such as --schema '"
                        + format.field().name() + " string'.");
    }

    private Batch withoutRejected(Batch batch) throws IOException {
        if (reasons.isEmpty()) {
            return batch;
        }
        for (Map.Entry<Integer, String> reason : reasons.entrySet()) {
            log.rejected(records.badRecord(reason.getKey(), reason.getValue()));
        }
        int[] kept = IntStream.range(0, batch.size())
                .filter(row -> !reasons.containsKey(row))
                .toArray();
        reasons.clear();
        return batch.gather(kept, 0, kept.length);
    }

    private void finish() {
        finished = true;
        untyped.forEach((column, evidence) -> {
            ColumnFormat format = source.formats().get(column);
            if (evidence.hasValues() && !evidence.isText()) {
                throw misguessed(
                        window.name() + " before byte " + window.position(window.at()) + ": column \""
                                + format.field().name()
                                + "\" has values that are not text, but had none in the sample that types were inferred from",
                        format);
            }
        });
        TextPiece piece = window.piece();
        if (piece.count() > 1 && !source.scansBounds()) {
            log.covered(
                    piece.file().index() + " " + piece.file().path(),
                    piece.ordinal() == 0 ? 0 : Bounds.place(piece.ordinal(), firstRecord),
                    Bounds.place(piece.ordinal() + 1, window.offsetInNextPiece()));
        }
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
