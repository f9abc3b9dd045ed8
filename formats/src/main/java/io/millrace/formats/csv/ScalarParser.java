package io.millrace.formats.csv;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Dates, timestamps and booleans. */
final class ScalarParser extends ColumnParser {
    private static final List<String> TRUE_WORDS = List.of("true", "t", "yes", "y", "1");
    private static final List<String> FALSE_WORDS = List.of("false", "f", "no", "n", "0");

    private final ColumnFormat format;
    private final DataType.Kind kind;
    private final byte @Nullable [] nullMark;
    private final Cell cell = new Cell();
    private final DateText date;

    ScalarParser(ColumnFormat format, Spellings spellings) {
        this.format = format;
        this.kind = format.field().type().kind();
        this.nullMark = spellings.nullBytes();
        this.date = new DateText(spellings.datePattern());
    }

    @Override
    Column parse(Records records, int rows, int field, Misfits misfits) {
        long[] values = new long[rows];
        boolean[] nulls = null;
        for (int row = 0; row < rows; row++) {
            cell.set(records, row * records.width + field);
            if (cell.isNull(format, nullMark)) {
                nulls = withNull(nulls, rows, row);
                continue;
            }
            values[row] = kind == DataType.Kind.BOOLEAN ? truth() : time();
            if (values[row] == DateText.INVALID) {
                misfits.found(row);
            }
        }
        return new LongColumn(rows, values, nulls);
    }

    private long time() {
        if (!date.parse(cell)) {
            return DateText.INVALID;
        }
        if (kind != DataType.Kind.DATE) {
            return date.micros(format.order(), kind == DataType.Kind.TIMESTAMP);
        }
        long days = date.days(format.order());
        return date.hasTime || days != (int) days ? DateText.INVALID : days;
    }

    /** Only the full words make an inferred boolean. */
    private long truth() {
        int spellings = format.basis() == ColumnFormat.Basis.GIVEN ? TRUE_WORDS.size() : 1;
        for (int word = 0; word < spellings; word++) {
            if (cell.is(TRUE_WORDS.get(word))) {
                return 1;
            }
            if (cell.is(FALSE_WORDS.get(word))) {
                return 0;
            }
        }
        return DateText.INVALID;
    }
}
