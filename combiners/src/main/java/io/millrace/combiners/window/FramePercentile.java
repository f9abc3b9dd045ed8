package io.millrace.combiners.window;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.sort.SortKey;
import io.millrace.combiners.PercentileItems;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * The exact percentile of each row's frame. Rows enter and leave a {@link Band} as the frame moves, which costs far less
 * than merging sketches. When the result leaves the band, the frame is read again.
 */
final class FramePercentile implements Evaluator {
    private static final int LEAST_HELD = 64;

    private final PercentileItems items;
    private final long mostHeld;
    private final Tape tape;
    private final FrameEdge start;
    private final FrameEdge end;
    private final Tape.Cursor<LongColumn> atStart;
    private final Tape.Cursor<LongColumn> atEnd;
    private final Tape.Cursor<LongColumn> again;
    private Band band;

    /** The rows in the band. */
    private long from;

    private long to;
    private int latestPage;

    FramePercentile(PercentileItems items, WindowFrame frame, List<SortKey> order, long limitBytes, Tape tape) {
        this.items = items;
        this.tape = tape;
        mostHeld = Math.max(LEAST_HELD, limitBytes / Band.BYTES_PER_ITEM);
        start = FrameEdge.start(frame, order, tape);
        end = FrameEdge.end(frame, order, tape);
        atStart = tape.cursor(items::of);
        atEnd = tape.cursor(items::of);
        again = tape.cursor(items::of);
        band = new Band(mostHeld, 0);
    }

    @Override
    public Column evaluate(Page page) throws IOException {
        long[] starts = start.positions(page);
        long[] ends = end.positions(page);
        long[] results = new long[page.size()];
        boolean[] nulls = new boolean[page.size()];
        for (int row = 0; row < results.length; row++) {
            moveTo(starts[row], Math.max(starts[row], ends[row]));
            nulls[row] = band.size() == 0;
            results[row] = nulls[row] ? 0 : percentile();
        }
        return items.values(new LongColumn(results.length, results, nulls));
    }

    private void moveTo(long newFrom, long newTo) throws IOException {
        if (newFrom >= to || newTo <= from) {
            band = new Band(mostHeld, band.cursor());
            from = newFrom;
            to = newFrom;
        }
        read(atEnd, to, newTo, band::add);
        read(atStart, newFrom, from, band::add);
        read(atStart, from, newFrom, band::remove);
        read(atEnd, newTo, to, band::remove);
        from = newFrom;
        to = newTo;
    }

    private long percentile() throws IOException {
        long rank = items.rank(band.size());
        for (boolean mayGuess = true; !band.seek(rank); mayGuess = false) {
            boolean isFar = Math.abs(rank - band.sizeBelow()) > mostHeld / 2;
            band = new Band(mostHeld, mayGuess && isFar ? guess() : band.cursor());
            read(again, from, to, band::add);
        }
        return band.cursor();
    }

    private long guess() throws IOException {
        PercentileItems.Guess guess = items.new Guess();
        read(again, from, to, guess::add);
        return guess.item();
    }

    private void read(Tape.Cursor<LongColumn> cursor, long first, long after, LongConsumer reader) throws IOException {
        for (long position = first; position < after; position = tape.start(latestPage + 1)) {
            latestPage = tape.pageOf(position, latestPage);
            LongColumn column = cursor.page(latestPage);
            long pageStart = tape.start(latestPage);
            int stop = (int) Math.min(column.size(), after - pageStart);
            for (int row = (int) (position - pageStart); row < stop; row++) {
                if (!column.isNull(row)) {
                    reader.accept(column.values()[row]);
                }
            }
        }
    }
}
