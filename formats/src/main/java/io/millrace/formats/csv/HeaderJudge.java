package io.millrace.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a header from data, and finds any title above it, by how the first rows differ from those below. */
final class HeaderJudge {
    private static final int MOST_TITLE_ROWS = 30;
    private static final int COMPARED_ROWS = 30;
    private static final int FIRST_YEAR = 1800;
    private static final int LAST_YEAR = 2200;

    /** What a row is, to judge by its cells. */
    enum Verdict {
        /** It has text above values of other types. */
        HEADER,
        /** It has nothing but text, as have the rows below. */
        ALL_TEXT,
        DATA,
        /** It has both text above values of other types, and values like those below. */
        UNCLEAR
    }

    private enum Kind {
        EMPTY,
        NULL,
        NUMBER,
        DATE,
        BOOLEAN,
        TEXT
    }

    private final Head head;
    private final List<Head.Row> rows;
    private final Cell cell = new Cell();
    private final NumberText number = new NumberText();
    private final DateText date;
    private final byte @Nullable [] nullMark;

    HeaderJudge(Head head, Spellings spellings) {
        this.head = head;
        this.rows = head.rows();
        this.date = new DateText(spellings.datePattern());
        this.nullMark = spellings.nullBytes();
    }

    private Kind kind(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        cell.set(bytes, 0, bytes.length);
        if (cell.isEmpty() || cell.isNullMark(nullMark)) {
            return cell.isEmpty() ? Kind.EMPTY : Kind.NULL;
        }
        if (date.parse(cell)) {
            return Kind.DATE;
        }
        if (number.parse(cell, '.') || number.parse(cell, ',')) {
            return number.floating && number.significant == 0 ? Kind.NULL : Kind.NUMBER;
        }
        return cell.isBoolean() ? Kind.BOOLEAN : Kind.TEXT;
    }

    /** The cells that hold something other than text, which tells apart delimiters that cut equally evenly. */
    long typedCells() {
        return rows.stream()
                .flatMap(row -> row.cells().stream())
                .filter(text -> kind(text) != Kind.TEXT)
                .count();
    }

    /** The rows above the table. They count as a title only if a header follows them, or if they are comments. */
    int titleRows() {
        int first = 0;
        while (first < Math.min(rows.size(), MOST_TITLE_ROWS) && isCaption(rows.get(first))) {
            first++;
        }
        if (first == 0 || first == rows.size() || Math.abs(rows.get(first).width() - head.width()) > 1) {
            return 0;
        }
        Verdict verdict = judge(first);
        boolean comments =
                rows.subList(0, first).stream().allMatch(row -> isComment(row) && row.width() != head.width());
        boolean setApart =
                rows.get(first).setApart() || (first > 1 && rows.get(first - 1).filledCells() == 0);
        boolean titled = rows.get(0).width() < head.width() || head.width() > 2;
        return comments || verdict == Verdict.HEADER || (verdict == Verdict.ALL_TEXT && setApart && titled) ? first : 0;
    }

    private boolean isCaption(Head.Row row) {
        if (head.width() == 1) {
            return false;
        }
        return row.filledCells() <= 1
                || (row.filledCells() == 2 && head.width() >= 4)
                || (isComment(row)
                        && (row.width() != head.width() || row.cells().get(0).startsWith("# ")));
    }

    private static boolean isComment(Head.Row row) {
        return row.width() > 0
                && (row.cells().get(0).startsWith("#") || row.cells().get(0).startsWith("```"));
    }

    Verdict judge(int index) {
        Head.Row row = rows.get(index);
        int contrasts = 0;
        List<Integer> alike = new ArrayList<>();
        for (int column = 0; column < row.width(); column++) {
            Kind own = kind(row.cells().get(column));
            Set<Kind> below = kindsBelow(index, column);
            if (own == Kind.EMPTY
                    || (own == Kind.NULL && !row.cells().get(column).equals("\\N"))) {
                continue;
            }
            if (own != Kind.NULL && below.size() == 1 && !below.contains(own) && !below.contains(Kind.TEXT)) {
                contrasts++;
            } else if (own != Kind.TEXT) {
                alike.add(column);
            }
        }
        if (alike.isEmpty()) {
            return contrasts > 0 ? Verdict.HEADER : row.filledCells() > 0 ? Verdict.ALL_TEXT : Verdict.DATA;
        }
        if (areYears(index, alike) && (contrasts > 0 || alike.size() > 1)) {
            return Verdict.HEADER;
        }
        return contrasts > 0 ? Verdict.UNCLEAR : Verdict.DATA;
    }

    private List<String> cellsBelow(int index, int column) {
        List<String> cells = new ArrayList<>();
        for (Head.Row row : rows.subList(index + 1, Math.min(rows.size(), index + 1 + COMPARED_ROWS))) {
            if (row.width() == head.width() && column < row.width()) {
                cells.add(row.cells().get(column));
            }
        }
        return cells;
    }

    private Set<Kind> kindsBelow(int index, int column) {
        Set<Kind> kinds = new HashSet<>();
        for (String text : cellsBelow(index, column)) {
            Kind kind = kind(text);
            if (kind == Kind.TEXT) {
                return Set.of(kind);
            }
            if (kind != Kind.EMPTY && kind != Kind.NULL) {
                kinds.add(kind);
            }
        }
        return kinds;
    }

    /** Whether these cells are rising years above values that are no years, as in {@code country,2020,2021}. */
    private boolean areYears(int index, List<Integer> columns) {
        int previous = 0;
        for (int column : columns) {
            int year = year(rows.get(index).cells().get(column));
            if (year <= previous || cellsBelow(index, column).stream().allMatch(text -> year(text) > 0)) {
                return false;
            }
            previous = year;
        }
        return true;
    }

    private static int year(String text) {
        String digits = text.strip();
        int year = digits.length() == 4 && digits.chars().allMatch(Character::isDigit) ? Integer.parseInt(digits) : 0;
        return year >= FIRST_YEAR && year <= LAST_YEAR ? year : 0;
    }
}
