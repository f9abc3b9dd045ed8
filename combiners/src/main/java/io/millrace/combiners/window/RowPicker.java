package io.millrace.combiners.window;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.PresentValues;
import io.millrace.columnar.expr.Projection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Fetches a value from other rows of a tape, counting all rows or only those that have one. */
final class RowPicker {
    private final Tape tape;
    private final Tape.Cursor<Column> values;
    private final Tape.Cursor<int[]> presentAtAnchor;
    private final Tape.Cursor<int[]> presentAtTarget;
    /** The values that are not null before each page. Empty if nulls count too. */
    private final long[] presentBefore;

    private int anchorPage;
    private int targetPage;

    RowPicker(Projection value, boolean ignoreNulls, Tape tape) throws IOException {
        this.tape = tape;
        Tape.View<int[]> present = page -> Columns.presentRows(value.apply(page).column(0));
        values = tape.cursor(page -> value.apply(page).column(0));
        presentAtAnchor = tape.cursor(present);
        presentAtTarget = tape.cursor(present);
        presentBefore = new long[ignoreNulls ? tape.pages() + 1 : 0];
        Tape.Cursor<int[]> counting = tape.cursor(present);
        for (int page = 1; page < presentBefore.length; page++) {
            presentBefore[page] = presentBefore[page - 1] + counting.page(page - 1).length;
        }
    }

    /**
     * For each row, the value that is so many steps on from its anchor: 0 is the first at or after it, and -1 the last
     * before it. Where that is not from {@code low} up to {@code high}, the row's own value of {@code otherwise}.
     */
    Column pick(long[] anchors, long steps, long[] low, long[] high, Column otherwise) throws IOException {
        int[] places = Columns.range(0, anchors.length);
        int[] pages = new int[anchors.length];
        int[] rows = new int[anchors.length];
        int wanted = locate(anchors, steps, low, high, places, pages, rows);
        List<Column> parts = new ArrayList<>(List.of(otherwise));
        for (int from = 0, to; from < wanted; from = to) {
            to = Tape.endOfSamePage(pages, from, wanted);
            parts.add(values.page(pages[from]).gather(rows, from, to));
        }
        return Columns.concat(parts).gather(places, 0, places.length);
    }

    /** Lists the page and row of each value to fetch, points its place past the anchors' own, and returns their count. */
    private int locate(long[] anchors, long steps, long[] low, long[] high, int[] places, int[] pages, int[] rows)
            throws IOException {
        int wanted = 0;
        int page = 0;
        for (int row = 0; row < anchors.length; row++) {
            long target = presentBefore.length == 0 ? anchors[row] + steps : positionOf(rank(anchors[row]) + steps);
            if (target >= low[row] && target < high[row]) {
                page = tape.pageOf(target, page);
                places[row] = anchors.length + wanted;
                pages[wanted] = page;
                rows[wanted++] = (int) (target - tape.start(page));
            }
        }
        return wanted;
    }

    /** The values before a position. */
    private long rank(long position) throws IOException {
        anchorPage = tape.pageOf(position, anchorPage);
        int[] present = presentAtAnchor.page(anchorPage);
        int row = (int) (position - tape.start(anchorPage));
        return presentBefore[anchorPage] + PresentValues.firstFrom(present, 0, present.length, row);
    }

    /** Where the value with so many before it is, or -1. */
    private long positionOf(long rank) throws IOException {
        if (rank < 0 || rank >= presentBefore[tape.pages()]) {
            return -1;
        }
        while (presentBefore[targetPage] > rank) {
            targetPage--;
        }
        while (presentBefore[targetPage + 1] <= rank) {
            targetPage++;
        }
        return tape.start(targetPage) + presentAtTarget.page(targetPage)[(int) (rank - presentBefore[targetPage])];
    }
}
