package io.millrace.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.formats.MalformedException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Walks the pages of a primitive inside a nested column, decoding their levels a stretch at a time. */
final class LeafLevels {
    private final StoredColumn column;
    private final PageReader pages;
    private final ValueDecoder values;
    private final int budgetBytes;
    final int[] repetitions;
    final int[] definitions;

    /** The entries of the stretch that are not yet consumed. */
    int at;

    int end;
    private @Nullable Page page;
    private int pageLeft;
    private boolean hasDictionary;
    private int maxStretch;

    /** Keeps {@code values} on the page that the levels are from. */
    LeafLevels(Chunk chunk, PageReader pages, ValueDecoder values, int budgetBytes) {
        this.column = chunk.column();
        this.pages = pages;
        this.values = values;
        this.budgetBytes = budgetBytes;
        this.maxStretch = (int) Math.min(chunk.values(), Math.max(64, Math.min(Batch.TARGET_ROWS, budgetBytes / 16)));
        this.repetitions = new int[maxStretch];
        this.definitions = new int[maxStretch];
    }

    /** Moves to the page that holds a row, if that is known and lies ahead. Returns its first row, or else -1. */
    long jumpTowards(long row) throws IOException {
        if (column.maxRepetition() == 0) {
            if (row < pages.endEntry()) {
                return -1;
            }
            loadPageHolding(row);
            return pages.endEntry() - pageLeft;
        }
        long firstRow = pages.jumpAheadTo(row);
        if (firstRow >= 0) {
            pageLeft = 0;
            at = end;
        }
        return firstRow;
    }

    /** Makes sure that there is an entry to consume, unless the chunk has ended. */
    boolean hasEntry() throws IOException {
        if (at < end) {
            return true;
        }
        if (pageLeft == 0) {
            if (!pages.hasMore()) {
                return false;
            }
            loadPageHolding(pages.endEntry());
        }
        at = 0;
        end = Math.min(pageLeft, maxStretch);
        pageLeft -= end;
        read(requireNonNull(page).repetitions(), repetitions, column.maxRepetition());
        read(page.definitions(), definitions, column.maxDefinition());
        return true;
    }

    private void read(@Nullable HybridDecoder decoder, int[] levels, int max) {
        if (decoder == null) {
            return;
        }
        decoder.read(levels, 0, end);
        int signs = 0;
        for (int i = 0; i < end; i++) {
            signs |= max - levels[i];
        }
        MalformedException.check(signs >= 0, "a level is deeper than its column");
    }

    private void loadPageHolding(long entry) throws IOException {
        pages.advanceTo(entry);
        if (!hasDictionary && pages.needsDictionary()) {
            Page dictionary = pages.loadDictionary();
            values.setDictionary(dictionary);
            hasDictionary = true;
            // Codes are small, but whoever receives them may spell them out.
            int entryBytes = 1 + dictionary.values().length() / Math.max(1, dictionary.count());
            maxStretch = Math.max(1, Math.min(maxStretch, budgetBytes / entryBytes));
        }
        page = pages.loadCurrent();
        values.startPage(page);
        pageLeft = page.count();
        at = end;
    }

    /** Where the coming entries stop if at most this many more rows may start. */
    int endOfRows(long rows) {
        int stop = at;
        for (long started = 0; stop < end; stop++) {
            started += repetitions[stop] == 0 ? 1 : 0;
            if (started > rows) {
                break;
            }
        }
        return stop;
    }

    int rowsStarting(int stop) {
        int rows = 0;
        for (int entry = at; entry < stop; entry++) {
            rows += (repetitions[entry] - 1) >>> 31;
        }
        return rows;
    }

    /** How many of the coming entries have at least this definition level. */
    int defined(int stop, int level) {
        int count = 0;
        for (int entry = at; entry < stop; entry++) {
            count += (level - 1 - definitions[entry]) >>> 31;
        }
        return count;
    }

    /** The entry of a value, given by its position among the coming values. */
    int entryOf(int value) {
        int entry = at;
        for (int seen = 0; ; entry++) {
            if (definitions[entry] == column.maxDefinition() && seen++ == value) {
                return entry;
            }
        }
    }
}
