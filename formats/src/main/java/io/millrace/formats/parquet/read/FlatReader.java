package io.millrace.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.FileVersion;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the one chunk of a column that is not nested. */
final class FlatReader implements ColumnReader {
    private final FileVersion file;
    private final String name;
    private final PageReader pages;
    private final DefinitionLevels levels = new DefinitionLevels();
    private final ValueDecoder values;
    private final Conversion conversion;
    private boolean hasDictionary;
    private int longestEntry = -1;
    private long row;
    private long wantedRow;
    private @Nullable Column prepared;
    private int taken;
    private int[] rowOfValue = new int[0];

    FlatReader(OpenFile file, Chunk chunk, long groupRows, DataType type, int budgetBytes, ChunkBudget budget) {
        this.file = file.version();
        this.name = chunk.column().name();
        this.pages = new PageReader(file, chunk, groupRows, budget.readAheadBytes(), budget.buffers());
        this.values = ValueDecoder.create(chunk.column(), budgetBytes);
        this.conversion = new Conversion(chunk.column(), type);
    }

    @Override
    public void startRange(long from, long to) {
        wantedRow = from;
        pages.expectRows(from, to);
    }

    @Override
    public int prepare(int maxRows) throws IOException {
        if (prepared == null) {
            try {
                prepared = conversion.apply(decode(maxRows));
            } catch (RuntimeException e) {
                throw file.corrupt("column \"" + name + "\"", pages.offset(), e);
            }
            taken = 0;
        }
        int rows = Math.min(maxRows, prepared.size() - taken);
        return prepared instanceof DictionaryColumn coded ? rowsSafeToFlatten(coded, rows) : rows;
    }

    @Override
    public Column take(int rows) {
        Column source = requireNonNull(prepared);
        Column result = rows == source.size() ? source : source.gather(Columns.range(taken, taken + rows), 0, rows);
        taken += rows;
        if (taken == source.size()) {
            prepared = null;
        }
        return result;
    }

    private Column decode(int maxRows) throws IOException {
        skipToWantedRow();
        values.begin(maxRows);
        int size = 0;
        int valueCount = 0;
        for (boolean full = false; size < maxRows && !full; ) {
            if (row == pages.endEntry()) {
                loadPageHolding(row);
            }
            int rows = Math.min(maxRows - size, levels.stretch());
            int wanted = levels.valuesIn(rows);
            int decoded = values.decode(wanted);
            if (decoded < wanted) {
                rows = levels.rowsBefore(decoded);
                full = true;
            }
            if (valueCount + decoded < size + rows) {
                if (valueCount == size) {
                    startNotingRows(size, maxRows);
                }
                levels.noteRows(decoded, size, rowOfValue, valueCount);
            }
            valueCount += decoded;
            levels.advance(rows);
            size += rows;
            row += rows;
        }
        return values.finish(size, rowOfValue);
    }

    /** Until the first null, each value is in the row of its own number. */
    private void startNotingRows(int rowsSoFar, int maxRows) {
        rowOfValue = rowOfValue.length < maxRows ? new int[maxRows] : rowOfValue;
        for (int value = 0; value < rowsSoFar; value++) {
            rowOfValue[value] = value;
        }
    }

    private void skipToWantedRow() throws IOException {
        if (row < wantedRow && wantedRow >= pages.endEntry()) {
            loadPageHolding(wantedRow);
        }
        while (row < wantedRow) {
            int rows = (int) Math.min(wantedRow - row, levels.stretch());
            values.skip(levels.valuesIn(rows));
            levels.advance(rows);
            row += rows;
        }
    }

    private void loadPageHolding(long target) throws IOException {
        pages.advanceTo(target);
        if (!hasDictionary && pages.needsDictionary()) {
            values.setDictionary(pages.loadDictionary());
            hasDictionary = true;
        }
        Page page = pages.loadCurrent();
        levels.startPage(page);
        values.startPage(page);
        row = pages.endEntry() - page.count();
    }

    /** Codes are small, but whoever receives them may spell them out, those under nulls included. */
    private int rowsSafeToFlatten(DictionaryColumn coded, int maxRows) {
        BytesColumn dictionary = coded.dictionary();
        if (longestEntry < 0) {
            for (int entry = 0; entry < dictionary.size(); entry++) {
                longestEntry = Math.max(longestEntry, dictionary.length(entry));
            }
        }
        if ((long) longestEntry * maxRows <= Batch.TARGET_BYTES) {
            return maxRows;
        }
        int rows = 0;
        for (long bytes = 0; rows < maxRows && bytes < Batch.TARGET_BYTES; rows++) {
            bytes += dictionary.length(coded.codes()[taken + rows]);
        }
        return rows;
    }
}
