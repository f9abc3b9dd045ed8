package io.millrace.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.formats.FileVersion;
import io.millrace.formats.MalformedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads whole rows of a primitive inside a nested column, in the two steps of a {@link ColumnReader}. */
final class LeafReader {
    private static final int MAX_ROW_ENTRIES = 1 << 24;

    /** The levels from one entry up to another, valid until the next {@link #prepare}, and the primitive's column. */
    record Run(int[] repetitions, int[] definitions, int from, int to, Column values) {}

    private final FileVersion file;
    private final StoredColumn column;
    private final int presentAt;
    private final int budgetBytes;
    private final PageReader pages;
    private final ValueDecoder decoder;
    private final LeafLevels levels;
    private final Conversion conversion;
    private long row;
    private long wantedRow;

    private int[] repetitions = new int[0];
    private int[] definitions = new int[0];
    private int entries;
    private @Nullable Column prepared;
    private int rowsLeft;
    private int entriesTaken;
    private int valuesTaken;

    /** An entry defined to {@code presentAt} has a row in the primitive's column, if only a null one. */
    LeafReader(OpenFile file, Chunk chunk, long groupRows, int presentAt, ChunkBudget budget) {
        this.file = file.version();
        this.column = chunk.column();
        this.presentAt = presentAt;
        this.budgetBytes = budget.batchBytes(chunk);
        this.pages = new PageReader(file, chunk, groupRows, budget.readAheadBytes(), budget.buffers());
        this.decoder = ValueDecoder.create(column, budgetBytes);
        this.levels = new LeafLevels(chunk, pages, decoder, budgetBytes);
        this.conversion = new Conversion(column, column.type());
    }

    void startRange(long from, long to) {
        wantedRow = from;
        pages.expectRows(from, to);
    }

    int prepare(int maxRows) throws IOException {
        if (rowsLeft == 0) {
            try {
                skipToWantedRow();
                decode(maxRows);
            } catch (RuntimeException e) {
                throw file.corrupt("column \"" + column.name() + "\"", pages.offset(), e);
            }
        }
        return Math.min(maxRows, rowsLeft);
    }

    Run take(int rows) {
        Column values = requireNonNull(prepared);
        int from = entriesTaken;
        int firstValue = valuesTaken;
        if (rows == rowsLeft) {
            entriesTaken = entries;
            valuesTaken = values.size();
            prepared = null;
        } else {
            for (int started = 0; repetitions[entriesTaken] != 0 || started++ < rows; entriesTaken++) {
                valuesTaken += definitions[entriesTaken] >= presentAt ? 1 : 0;
            }
        }
        rowsLeft -= rows;
        int count = valuesTaken - firstValue;
        Column taken =
                count == values.size() ? values : values.gather(Columns.range(firstValue, valuesTaken), 0, count);
        return new Run(repetitions, definitions, from, entriesTaken, taken);
    }

    private void skipToWantedRow() throws IOException {
        if (row < wantedRow) {
            row = Math.max(row, levels.jumpTowards(wantedRow));
        }
        checkAtRowStart();
        while (levels.hasEntry() && (row < wantedRow || levels.repetitions[levels.at] != 0)) {
            int stop = levels.endOfRows(wantedRow - row);
            decoder.skip(levels.defined(stop, column.maxDefinition()));
            row += levels.rowsStarting(stop);
            levels.at = stop;
        }
        checkAtRowStart();
    }

    private void checkAtRowStart() throws IOException {
        MalformedException.check(levels.hasEntry(), "the column ends before its last row");
        MalformedException.check(levels.repetitions[levels.at] == 0, "it starts in the middle of a row");
    }

    /** Past the budget it only finishes the row that it is in. */
    private void decode(int maxRows) throws IOException {
        List<Column> parts = new ArrayList<>();
        entries = 0;
        entriesTaken = 0;
        valuesTaken = 0;
        long bytes = 0;
        int limit = maxRows;
        while (continues(limit)) {
            int from = levels.at;
            int rowsBefore = rowsLeft;
            Column part = decodeUpTo(levels.endOfRows(limit - rowsLeft));
            keepLevels(from, levels.at);
            parts.add(part);
            bytes += 8L * (levels.at - from)
                    + (part instanceof DictionaryColumn coded
                            ? coded.expandedBytes(0, part.size())
                            : part.valueBytes(0, part.size()));
            row += rowsLeft - rowsBefore;
            limit = bytes < budgetBytes ? limit : Math.max(1, rowsLeft);
        }
        prepared = Columns.concat(parts);
    }

    /** Only the next entry can tell whether a repeated row has ended. */
    private boolean continues(int limit) throws IOException {
        if (rowsLeft < limit) {
            return levels.hasEntry();
        }
        return column.maxRepetition() > 0 && levels.hasEntry() && levels.repetitions[levels.at] != 0;
    }

    /** Consumes entries of the stretch up to the given one, or fewer if their values are wide. */
    private Column decodeUpTo(int maxStop) {
        int stop = maxStop;
        int size = levels.defined(stop, presentAt);
        int wanted = presentAt == column.maxDefinition() ? size : levels.defined(stop, column.maxDefinition());
        decoder.begin(size);
        int decoded = decoder.decode(wanted);
        if (decoded < wanted) {
            stop = levels.entryOf(decoded);
            size = levels.defined(stop, presentAt);
        }
        Column part = conversion.apply(
                decoder.finish(size, decoded == size ? ValueDecoder.ALL_ROWS : rowsOfValues(stop, decoded)));
        rowsLeft += levels.rowsStarting(stop);
        levels.at = stop;
        return part;
    }

    private int[] rowsOfValues(int stop, int values) {
        int[] rows = new int[values + 1];
        int[] defined = levels.definitions;
        int max = column.maxDefinition();
        for (int entry = levels.at, slot = 0, value = 0; entry < stop; entry++) {
            rows[value] = slot;
            value += defined[entry] >= max ? 1 : 0;
            slot += defined[entry] >= presentAt ? 1 : 0;
        }
        return rows;
    }

    private void keepLevels(int from, int to) {
        int total = entries + to - from;
        // The budget lets far fewer than the margin come before the last row.
        if (total > MAX_ROW_ENTRIES + Batch.TARGET_BYTES) {
            throw file.unsupported("has a row with more than " + MAX_ROW_ENTRIES + " values of \"" + column.name()
                    + "\". Spread them over several rows, or leave the column out.");
        }
        if (total > repetitions.length) {
            repetitions = Arrays.copyOf(repetitions, total + total / 2);
            definitions = Arrays.copyOf(definitions, repetitions.length);
        }
        System.arraycopy(levels.repetitions, from, repetitions, entries, to - from);
        System.arraycopy(levels.definitions, from, definitions, entries, to - from);
        entries = total;
    }
}
