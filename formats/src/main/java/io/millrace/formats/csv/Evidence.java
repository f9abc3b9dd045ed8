package io.millrace.formats.csv;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.formats.text.InferredNumbers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Counts how many values of one column each type and spelling would fit. */
final class Evidence {
    /** Fractions that are longer than this, and vary in length, are measurements rather than amounts. */
    private static final int LONGEST_AMOUNT_SCALE = 9;

    /** The values that are numbers with one decimal mark. */
    private static final class Numbers {
        long count;
        int whole;
        int scale;
        int leastScale = Integer.MAX_VALUE;
        int significant;
        boolean grouped;
        boolean floating;
        boolean longInteger;
        boolean exceedsLong;

        void add(NumberText number) {
            count++;
            whole = Math.max(whole, number.whole);
            scale = Math.max(scale, number.scale);
            leastScale = Math.min(leastScale, number.scale);
            significant = Math.max(significant, number.significant);
            grouped |= number.grouped;
            floating |= number.floating;
            longInteger |= number.isLongInteger();
            exceedsLong |= !number.fitsLong();
        }

        DataType type() {
            boolean measured = scale > LONGEST_AMOUNT_SCALE
                    && leastScale < scale
                    && significant <= InferredNumbers.DOUBLE_DIGITS
                    && !longInteger;
            if (floating || measured || whole + scale > DataType.MAX_PRECISION) {
                return longInteger ? DataType.STRING : DataType.DOUBLE;
            }

            return exceedsLong ? InferredNumbers.decimal(whole, scale) : DataType.BIGINT;
        }
    }

    private final Spellings spellings;
    private final byte @Nullable [] nullMark;
    private final @Nullable DataType given;
    private final Cell cell = new Cell();
    private final NumberText number = new NumberText();
    private final DateText date;
    private final Numbers withPoint = new Numbers();
    private final Numbers withComma = new Numbers();
    private long values;
    private long booleans;
    private long dayFirst;
    private long monthFirst;
    private boolean hasTime;
    private boolean hasTotal;
    private boolean hasEmptyString;
    private boolean hasUnquoted;

    /** The first values whose meaning depends on the decimal mark, and on the order of day and month. */
    private @Nullable String marked;

    private @Nullable String ordered;

    Evidence(Spellings spellings, @Nullable DataType given) {
        this.spellings = spellings;
        this.nullMark = spellings.nullBytes();
        this.given = given;
        this.date = new DateText(spellings.datePattern());
    }

    void add(Records records, int rows, int field) {
        for (int row = 0; row < rows && !isText(); row++) {
            cell.set(records, row * records.width + field);
            if (given == null && hasValues() && (cell.is("total") || cell.is("grand total"))) {
                hasTotal = true;
            } else if (!cell.isNullMark(nullMark)) {
                addValue();
            }
        }
    }

    private void addValue() {
        if (cell.isEmpty()) {
            hasEmptyString |= cell.quoted;
            return;
        }
        values++;
        hasUnquoted |= !cell.quoted;
        booleans += cell.isBoolean() ? 1 : 0;
        addNumber('.', withPoint);
        addNumber(',', withComma);
        if (date.parse(cell)) {
            dayFirst += date.micros(DateText.Order.DAY_FIRST, true) != DateText.INVALID ? 1 : 0;
            monthFirst += date.micros(DateText.Order.MONTH_FIRST, true) != DateText.INVALID ? 1 : 0;
            hasTime |= date.hasTime;
            ordered = ordered == null && date.needsOrder ? cell.toString() : ordered;
        }
    }

    private void addNumber(char mark, Numbers numbers) {
        if (spellings.decimalMarks().indexOf(mark) >= 0
                && number.parse(cell, mark)
                && (!number.code || given != null)) {
            numbers.add(number);
            marked = marked == null && number.scale > 0 ? cell.toString() : marked;
        }
    }

    boolean hasValues() {
        return values > 0;
    }

    /** Whether the word Total stands among values of another type, which marks a row that would be counted twice. */
    boolean marksTotals() {
        return hasTotal && !isText();
    }

    /** Whether the column is strings, whatever else may follow. */
    boolean isText() {
        return given != null
                ? given.isBytes()
                : (hasEmptyString && hasUnquoted) || (booleans < values && !isNumbers() && !isDates());
    }

    private boolean isNumbers() {
        return given != null
                ? given.isNumeric()
                : hasValues() && Math.max(withPoint.count, withComma.count) == values && !isDates();
    }

    private boolean isDates() {
        return given != null ? given.isTemporal() : hasValues() && Math.max(dayFirst, monthFirst) == values;
    }

    /** Positive if this column shows that numbers have a decimal point, negative for a comma, else 0. */
    int markShown() {
        return isNumbers() ? Long.compare(withPoint.count, withComma.count) : 0;
    }

    /** Positive if this column shows that days come first, negative for months, else 0. */
    int orderShown() {
        return isDates() ? Long.compare(dayFirst, monthFirst) : 0;
    }

    /**
     * Settles the format. What this column leaves open is decided by what the table's other columns agree on.
     *
     * @param complete whether every value was seen
     */
    ColumnFormat format(String name, int tableMark, int tableOrder, boolean complete) {
        int mark = markShown() != 0 ? markShown() : tableMark;
        char decimalMark = mark < 0 || spellings.decimalMarks().equals(",") ? ',' : '.';
        Numbers numbers = decimalMark == '.' ? withPoint : withComma;
        DateText.Order order = order(orderShown() != 0 ? orderShown() : tableOrder);
        String where = "Column \"" + name + "\" has values such as ";
        String ambiguity = null;
        if (isDates() && ordered != null && order == DateText.Order.UNKNOWN) {
            ambiguity = where + ordered + ", and none that shows whether the day or the month comes first. Give"
                    + " --date-format dd/MM/yyyy or --date-format MM/dd/yyyy.";
        } else if (isNumbers() && mark == 0 && marked != null && !(spellings.prefersPoint() && !withPoint.grouped)) {
            ambiguity =
                    where + marked + ", and none that shows whether that mark starts a fraction or groups thousands."
                            + " Give --decimal-mark . or --decimal-mark , to say which starts a fraction.";
        }
        ColumnFormat.Basis basis = given != null
                ? ColumnFormat.Basis.GIVEN
                : hasValues() || complete ? ColumnFormat.Basis.INFERRED : ColumnFormat.Basis.NO_VALUES;
        return new ColumnFormat(
                new Field(name, given != null ? given : isText() ? DataType.STRING : type(numbers, order)),
                basis,
                given != null || !hasUnquoted,
                decimalMark,
                numbers.grouped || (given != null && spellings.decimalMarks().length() == 1),
                Math.max(InferredNumbers.DOUBLE_DIGITS, numbers.significant),
                order,
                isText() ? null : ambiguity);
    }

    private DateText.Order order(int shown) {
        DateText.Order stated = DateText.Order.of(Objects.requireNonNullElse(spellings.datePattern(), ""));
        return stated != DateText.Order.UNKNOWN || shown == 0
                ? stated
                : shown > 0 ? DateText.Order.DAY_FIRST : DateText.Order.MONTH_FIRST;
    }

    private DataType type(Numbers numbers, DateText.Order order) {
        if (isDates() && (order == DateText.Order.MONTH_FIRST ? monthFirst : dayFirst) == values) {
            return hasTime ? DataType.TIMESTAMP : DataType.DATE;
        }
        if (isNumbers()) {
            return numbers.type();
        }
        return hasValues() && booleans == values ? DataType.BOOLEAN : DataType.STRING;
    }
}
