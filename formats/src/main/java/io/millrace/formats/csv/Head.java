package io.millrace.formats.csv;

import io.millrace.formats.text.TextWindow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The first records of a file, as one dialect reads them. Blank lines are left out.
 *
 * @param width the commonest number of fields
 */
record Head(Dialect dialect, List<Row> rows, int width) {
    private static final int MOST_ROWS = 60;

    /** The window grows until it holds this many records. */
    private static final int LEAST_ROWS = 8;

    private static final int FIRST_SLOTS = 64;

    /**
     * One record.
     *
     * @param start an offset in the file's text, as is {@code end}
     * @param unquoted the cells that were not in quotes
     * @param setApart whether a blank line comes before it
     */
    record Row(List<String> cells, List<String> unquoted, long start, long end, boolean malformed, boolean setApart) {
        int width() {
            return cells.size();
        }

        int filledCells() {
            return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
        }

        boolean endsEmpty() {
            return !cells.isEmpty() && cells.get(cells.size() - 1).isEmpty();
        }
    }

    /** Reads from where the window stands, and leaves it there. */
    static Head read(TextWindow window, Dialect dialect) throws IOException {
        Tokenizer tokens = new Tokenizer(window, dialect, FIRST_SLOTS);
        List<Row> rows = new ArrayList<>();
        boolean setApart = false;
        int passed = 0;
        while (rows.size() < MOST_ROWS && !(window.isEnded() && window.at() + passed == window.limit())) {
            int at = window.at() + passed;
            int next = tokens.scan(at, 0, tokens.starts.length);
            if (next == TextWindow.INCOMPLETE) {
                if (rows.size() >= LEAST_ROWS || (window.isFull() && !rows.isEmpty())) {
                    break;
                }
                window.fill();
            } else if (tokens.fields() > tokens.starts.length && tokens.starts.length <= Layout.MAX_COLUMNS) {
                tokens = new Tokenizer(window, dialect, Math.min(tokens.fields(), Layout.MAX_COLUMNS + 1));
            } else {
                if (!tokens.isBlank(0)) {
                    rows.add(row(tokens, window.position(at), window.position(next), setApart));
                }
                setApart = tokens.isBlank(0);
                passed += next - at;
            }
        }
        return new Head(dialect, rows, commonestWidth(rows));
    }

    private static Row row(Tokenizer tokens, long start, long end, boolean setApart) {
        List<String> cells = new ArrayList<>();
        List<String> unquoted = new ArrayList<>();
        for (int field = 0; field < Math.min(tokens.fields(), tokens.starts.length); field++) {
            cells.add(tokens.text(field));
            if (field > 0 && tokens.quoting[field] == Tokenizer.UNQUOTED) {
                unquoted.add(cells.get(field));
            }
        }
        return new Row(cells, unquoted, start, end, tokens.isMalformed(), setApart);
    }

    /** Lines of one field count only if there is nothing else, since a title may be longer than a short table. */
    private static int commonestWidth(List<Row> rows) {
        Map<Integer, Integer> counts = new HashMap<>();
        int commonest = 1;
        for (Row row : rows) {
            if (row.width() > 1 && counts.merge(row.width(), 1, Integer::sum) >= counts.getOrDefault(commonest, 0)) {
                commonest = row.width();
            }
        }
        return commonest;
    }

    /** Whether a space follows every delimiter that no quote follows. */
    boolean looksPadded() {
        List<String> cells = rows.stream()
                .filter(row -> row.width() >= width)
                .flatMap(row -> row.unquoted().stream())
                .filter(cell -> !cell.isEmpty())
                .toList();
        boolean firstIsPadded = rows.stream()
                .filter(row -> row.width() == width)
                .limit(1)
                .anyMatch(row -> !row.unquoted().isEmpty());
        return firstIsPadded && !cells.isEmpty() && cells.stream().allMatch(cell -> cell.startsWith(" "));
    }
}
