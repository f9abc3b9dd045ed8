package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.hash.KeyTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Merges the states of equal keys in memory. */
final class GroupTable {
    private final List<Integer> keyColumns;
    private final List<List<Integer>> columnsOfFold;
    private final KeyTable keys;
    private final List<Accumulator> accumulators;

    GroupTable(Aggregation aggregation) {
        keyColumns = aggregation.stateKeys();
        columnsOfFold = aggregation.columnsOfFold();
        keys = new KeyTable(aggregation.keyTypes(), 0);
        accumulators = aggregation.folds().stream().map(Fold::newAccumulator).toList();
    }

    void add(Batch states) {
        RowGroups rows = new RowGroups(keys.add(states.select(keyColumns)), keys.size());
        for (int fold = 0; fold < accumulators.size(); fold++) {
            accumulators.get(fold).add(rows, states.select(columnsOfFold.get(fold)));
        }
    }

    int groups() {
        return keys.size();
    }

    /** The heap that the table may need at its next growth: arrays double, and one is held twice while it is copied. */
    long peakBytes() {
        long bytes = keys.retainedBytes();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.retainedBytes();
        }
        return bytes * 5 / 2;
    }

    static int groupsPerBatch(long tableBytes, int groups) {
        long bytesPerGroup = 1 + tableBytes / Math.max(groups, 1);
        return (int) Math.max(1, Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / bytesPerGroup));
    }

    /** Pushes every group's state into the sink, without finishing it. */
    void emit(BatchSink sink) throws IOException {
        int step = groupsPerBatch(peakBytes(), groups());
        for (int from = 0; from < groups(); from += step) {
            int to = Math.min(from + step, groups());
            List<Column> columns =
                    new ArrayList<>(keys.keys(Columns.range(from, to)).columns());
            for (Accumulator accumulator : accumulators) {
                columns.addAll(accumulator.states(from, to));
            }
            sink.accept(new Batch(to - from, columns));
        }
    }
}
