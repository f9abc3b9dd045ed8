package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import org.jspecify.annotations.Nullable;

/** Says which rows of a page have a value, a stretch at a time. A long stretch without nulls costs nothing. */
final class DefinitionLevels {
    /** A shorter run is decoded along with its neighbours, so that values are still read in bulk. */
    private static final int LONG_RUN = 512;

    private @Nullable HybridDecoder decoder;
    private int[] defined = new int[0];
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
                decoder.read(defined, 0, end);
            }
            pageLeft -= end;
        }
        return end - at;
    }

    int valuesIn(int rows) {
        if (allDefined) {
            return rows;
        }
        int values = 0;
        for (int i = at; i < at + rows; i++) {
            values += defined[i];
        }
        return values;
    }

    /** The rows that come before a value, given by its position among the coming values. */
    int rowsBefore(int value) {
        if (allDefined) {
            return value;
        }
        int rows = 0;
        for (int seen = defined[at]; seen <= value; seen += defined[at + rows]) {
            rows++;
        }
        return rows;
    }

    /** Only for rows of which some are null. */
    void markNulls(boolean[] nulls, int from, int rows) {
        for (int i = 0; i < rows; i++) {
            nulls[from + i] = defined[at + i] == 0;
        }
    }

    void advance(int rows) {
        at += rows;
    }
}
