package io.millrace.combiners.window;

import io.millrace.columnar.batch.LongColumn;
import java.util.ArrayList;
import java.util.List;

/** Finds the run of equal keys around each row of a tape, from a mark on every row that starts one. */
final class Groups {
    private final int leastMark;
    /** For each page, the position of its first row that starts a run, or -1. */
    private final List<Long> firstStarts = new ArrayList<>();

    private long currentStart;
    private int pageAhead;

    /** A row starts a run if its mark is at least this. */
    Groups(int leastMark) {
        this.leastMark = leastMark;
    }

    /** Call it for every page, before any is asked about. */
    void note(long first, LongColumn marks) {
        int row = 0;
        while (row < marks.size() && marks.values()[row] < leastMark) {
            row++;
        }
        firstStarts.add(row == marks.size() ? -1 : first + row);
    }

    /** Pages are asked about in order. */
    long[] starts(long first, LongColumn marks) {
        long[] starts = new long[marks.size()];
        for (int row = 0; row < starts.length; row++) {
            currentStart = marks.values()[row] >= leastMark ? first + row : currentStart;
            starts[row] = currentStart;
        }
        return starts;
    }

    long[] ends(Tape tape, int page, LongColumn marks) {
        while (pageAhead < tape.pages() && (pageAhead <= page || firstStarts.get(pageAhead) < 0)) {
            pageAhead++;
        }
        long end = pageAhead == tape.pages() ? tape.rows() : firstStarts.get(pageAhead);
        long[] ends = new long[marks.size()];
        for (int row = ends.length - 1; row >= 0; row--) {
            ends[row] = end;
            end = marks.values()[row] >= leastMark ? tape.start(page) + row : end;
        }
        return ends;
    }
}
