package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.hash.KeyTable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Joins a stream of probe batches with a table in memory. The result's order depends on the input alone.
 *
 * <p>If the join preserves the build side, this must see every probe row that could match the table.
 */
public final class HashJoin implements BatchSink {
    private final JoinSpec spec;
    private final Side probeSide;
    private final JoinTable table;
    private final KeyTable.Cursor finder;
    private final BatchSink next;
    private final JoinOutput output;
    private final boolean @Nullable [] matchedKeys;
    private final int[] probeRows = new int[Batch.TARGET_ROWS];
    private final int[] buildRows = new int[Batch.TARGET_ROWS];

    public HashJoin(JoinSpec spec, Side buildSide, JoinTable table, BatchSink next) {
        this.spec = spec;
        this.probeSide = buildSide.other();
        this.table = table;
        this.finder = table.keys().finder();
        this.next = next;
        this.output = new JoinOutput(spec, next);
        this.matchedKeys =
                spec.type().preserves(buildSide) ? new boolean[table.keys().size()] : null;
    }

    @Override
    public void accept(Batch probe) throws IOException {
        int[] keyOfRow = finder.ids(probe.select(spec.input(probeSide).keys()));
        int misses = 0;
        for (int key : keyOfRow) {
            misses += key >>> 31;
        }
        if (matchedKeys != null) {
            for (int key : keyOfRow) {
                if (key >= 0) {
                    matchedKeys[key] = true;
                }
            }
        }
        if (misses == 0 && table.isUnique() && !table.hasWideRows()) {
            emit(new JoinOutput.Rows(probe, null), new JoinOutput.Rows(table.rows(), keyOfRow), probe.size(), false);
        } else if (misses < probe.size()) {
            emitMatches(probe, keyOfRow);
        }
        if (misses > 0 && spec.type().preserves(probeSide)) {
            int[] unmatched = new int[misses + 1];
            for (int row = 0, count = 0; row < keyOfRow.length; row++) {
                unmatched[count] = row;
                count += keyOfRow[row] >>> 31;
            }
            emit(new JoinOutput.Rows(probe, unmatched), null, misses, false);
        }
    }

    @Override
    public void finish() throws IOException {
        end();
        next.finish();
    }

    /** Pushes the preserved build rows that nothing matched, without finishing the sink. */
    void end() throws IOException {
        if (matchedKeys == null) {
            return;
        }
        JoinOutput.Rows build = new JoinOutput.Rows(table.rows(), buildRows);
        int count = 0;
        for (int key = 0; key < matchedKeys.length; key++) {
            for (int place = table.start(key); !matchedKeys[key] && place < table.start(key + 1); place++) {
                buildRows[count++] = table.rowAt(place);
                if (count == buildRows.length) {
                    emit(null, build, count, table.hasWideRows());
                    count = 0;
                }
            }
        }
        emit(null, build, count, table.hasWideRows());
    }

    private void emitMatches(Batch batch, int[] keyOfRow) throws IOException {
        JoinOutput.Rows probe = new JoinOutput.Rows(batch, probeRows);
        JoinOutput.Rows build = new JoinOutput.Rows(table.rows(), buildRows);
        boolean wide = table.hasWideRows() || (!table.isUnique() && JoinOutput.hasWideRows(batch));
        int count = 0;
        for (int row = 0; row < keyOfRow.length; row++) {
            int key = keyOfRow[row];
            if (key < 0) {
                continue;
            }
            for (int place = table.start(key), end = table.start(key + 1); place < end; place++) {
                probeRows[count] = row;
                buildRows[count] = table.rowAt(place);
                if (++count == probeRows.length) {
                    emit(probe, build, count, wide);
                    count = 0;
                }
            }
        }
        emit(probe, build, count, wide);
    }

    private void emit(JoinOutput.@Nullable Rows probe, JoinOutput.@Nullable Rows build, int count, boolean wide)
            throws IOException {
        JoinOutput.Rows left = probeSide == Side.LEFT ? probe : build;
        JoinOutput.Rows right = probeSide == Side.LEFT ? build : probe;
        if (wide) {
            output.emitWide(left, right, count);
        } else {
            output.emit(left, right, 0, count);
        }
    }
}
