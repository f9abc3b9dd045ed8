package io.millrace.combiners.window;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.sort.SortKey;
import io.millrace.combiners.RangeAggregate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate over each row's frame: the rest of the frame's first page, whole pages, and the start of its last. */
final class FrameAggregate implements Evaluator {
    private final RangeAggregate aggregate;
    private final Tape tape;
    private final FrameEdge start;
    private final FrameEdge end;
    private final Tape.Cursor<RangeAggregate.Tree> firstPages;
    private final Tape.Cursor<RangeAggregate.Tree> lastPages;
    private RangeAggregate.@Nullable Tree wholePages;

    /** For each frame, a range of the leaves of one page's tree. */
    private static final class Parts {
        final int[] page;
        final int[] from;
        final int[] to;

        Parts(int frames) {
            page = new int[frames];
            from = new int[frames];
            to = new int[frames];
        }

        /** The first frame from this one on whose range is not empty, or the number of frames. */
        int nextFilled(int first) {
            int frame = first;
            while (frame < page.length && from[frame] >= to[frame]) {
                frame++;
            }
            return frame;
        }
    }

    FrameAggregate(RangeAggregate aggregate, WindowFrame frame, List<SortKey> order, Tape tape) {
        this.aggregate = aggregate;
        this.tape = tape;
        start = FrameEdge.start(frame, order, tape);
        end = FrameEdge.end(frame, order, tape);
        firstPages = tape.cursor(aggregate::ofRows);
        lastPages = tape.cursor(aggregate::ofRows);
    }

    @Override
    public Column evaluate(Page page) throws IOException {
        long[] starts = start.positions(page);
        long[] ends = end.positions(page);
        int[] rowOfFrame = new int[page.size()];
        int[] frameOfRow = new int[page.size()];
        int frames = numberFrames(starts, ends, rowOfFrame, frameOfRow);
        int step = Math.min(frames, aggregate.mostOpenResults());
        List<Column> results = new ArrayList<>();
        for (int first = 0; first < frames; first += step) {
            results.add(resultsOf(Arrays.copyOfRange(rowOfFrame, first, Math.min(first + step, frames)), starts, ends));
        }
        Column ofFrames = Columns.concat(results);
        return frames == frameOfRow.length ? ofFrames : ofFrames.gather(frameOfRow, 0, frameOfRow.length);
    }

    /** Neighbours with equal frames share one. Returns how many there are. */
    private static int numberFrames(long[] starts, long[] ends, int[] rowOfFrame, int[] frameOfRow) {
        int frames = 0;
        for (int row = 0; row < frameOfRow.length; row++) {
            if (row == 0 || starts[row] != starts[row - 1] || ends[row] != ends[row - 1]) {
                rowOfFrame[frames++] = row;
            }
            frameOfRow[row] = frames - 1;
        }
        return frames;
    }

    /** One result for each of these rows of a page. */
    private Column resultsOf(int[] rows, long[] starts, long[] ends) throws IOException {
        int frames = rows.length;
        Parts heads = new Parts(frames);
        Parts middles = new Parts(frames);
        Parts tails = new Parts(frames);
        divide(rows, starts, ends, heads, middles, tails);
        RangeAggregate.Results results = aggregate.open(frames);
        add(heads, firstPages, results);
        if (middles.nextFilled(0) < frames) {
            results.add(wholePages(), middles.from, middles.to, 0, frames);
        }
        add(tails, lastPages, results);
        return results.finish();
    }

    private void divide(int[] rows, long[] starts, long[] ends, Parts heads, Parts middles, Parts tails) {
        for (int frame = 0; frame < rows.length; frame++) {
            divide(starts[rows[frame]], ends[rows[frame]], frame, heads, middles, tails);
        }
    }

    private void divide(long from, long to, int frame, Parts heads, Parts middles, Parts tails) {
        if (from >= to) {
            return;
        }
        int first = tape.pageOf(from, heads.page[Math.max(frame - 1, 0)]);
        int last = tape.pageOf(to - 1, tails.page[Math.max(frame - 1, 0)]);
        heads.page[frame] = first;
        heads.from[frame] = (int) (from - tape.start(first));
        heads.to[frame] = (int) (Math.min(to, tape.start(first + 1)) - tape.start(first));
        middles.from[frame] = first + 1;
        middles.to[frame] = last;
        tails.page[frame] = last;
        tails.to[frame] = last == first ? 0 : (int) (to - tape.start(last));
    }

    private static void add(Parts parts, Tape.Cursor<RangeAggregate.Tree> trees, RangeAggregate.Results results)
            throws IOException {
        for (int first = parts.nextFilled(0); first < parts.page.length; ) {
            int after = Tape.endOfSamePage(parts.page, first, parts.page.length);
            results.add(trees.page(parts.page[first]), parts.from, parts.to, first, after);
            first = parts.nextFilled(after);
        }
    }

    private RangeAggregate.Tree wholePages() throws IOException {
        if (wholePages == null) {
            Tape.Cursor<Batch> cursor = tape.cursor(aggregate::total);
            List<Batch> totals = new ArrayList<>();
            for (int page = 0; page < tape.pages(); page++) {
                totals.add(cursor.page(page));
            }
            wholePages = aggregate.ofTotals(totals);
        }
        return wholePages;
    }
}
