package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.PresentValues;
import org.jspecify.annotations.Nullable;

/** Says which rows of a page have a value, a stretch at a time. A long stretch without nulls costs nothing. */
final class DefinitionLevels {
    /** A shorter run is decoded along with its neighbours, so that values are still read in bulk. */
    private static final int LONG_RUN = 512;

    private @Nullable HybridDecoder decoder;

    /** The rows of the stretch that have a value, unless all have. */
    private int[] defined = new int[0];

    private int definedCount;
    private int nextDefined;
    private int pageLeft;
    private int at;
    private int end;
    private boolean allDefined;

    void startPage(Page page) {
        decoder = page.definitions();
        pageLeft = page.count();
        at = 0;
        end = 0;
    }

    /** The rows left in this stretch, or else in the next. The page must have some. Other calls stay within them. */
    int stretch() {
        if (at == end) {
            at = 0;
            end = decoder == null ? pageLeft : Math.min(pageLeft, decoder.repeatsOf(1));
            allDefined = end >= Math.min(pageLeft, LONG_RUN);
            if (decoder != null && allDefined) {
                decoder.skip(end);
            } else if (decoder != null) {
                end = Math.min(pageLeft, Batch.TARGET_ROWS);
                defined = defined.length < end ? new int[end] : defined;
                definedCount = decoder.readPlacesOfOnes(defined, end);
                nextDefined = 0;
            }
            pageLeft -= end;
        }
        return end - at;
    }

    int valuesIn(int rows) {
        return allDefined ? rows : PresentValues.firstFrom(defined, nextDefined, definedCount, at + rows) - nextDefined;
    }

    /** The rows that come before a value, given by its position among the coming values. */
    int rowsBefore(int value) {
        return allDefined ? value : defined[nextDefined + value] - at;
    }

    /** Notes the rows of the coming values, from {@code target[from]} on. The coming row counts as {@code firstRow}. */
    void noteRows(int values, int firstRow, int[] target, int from) {
        for (int value = 0; value < values; value++) {
            target[from + value] = firstRow + rowsBefore(value);
        }
    }

    void advance(int rows) {
        nextDefined += allDefined ? 0 : valuesIn(rows);
        at += rows;
    }
}
