package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The running state of one {@link Fold} for every group of a table. */
abstract class Accumulator {
    private int groupCount;
    private int capacity;

    /** Which groups have had a value. Absent until a null arrives, since until then they all have. */
    private boolean @Nullable [] hasValue;

    /** Merges one state a row into that row's group. A row whose first column is null has no state. */
    final void add(RowGroups rows, Batch states) {
        if (rows.groupCount() > capacity) {
            capacity = Math.max(rows.groupCount(), Columns.checkLength(2L * capacity));
            hasValue = hasValue == null ? null : Arrays.copyOf(hasValue, capacity);
            grow(capacity);
        }
        boolean mayLackStates = states.column(0).nulls() != null;
        if (mayLackStates && hasValue == null) {
            hasValue = new boolean[capacity];
            Arrays.fill(hasValue, 0, groupCount, true);
        }
        groupCount = rows.groupCount();

        RowGroups presentRows = rows;
        Batch presentStates = states;
        if (mayLackStates) {
            int[] present = Columns.presentRows(states.column(0));
            presentRows = rows.gather(present);
            presentStates = states.gather(present, 0, present.length);
        }
        if (hasValue != null) {
            for (int group : presentRows.groupOfRow()) {
                hasValue[group] = true;
            }
        }
        merge(presentRows, presentStates);
    }

    /** The states of a range of groups. The first column is null where a group has had no value. */
    final List<Column> states(int from, int to) {
        List<Column> states = new ArrayList<>(read(from, to));
        if (hasValue != null) {
            boolean[] nulls = new boolean[to - from];
            for (int group = from; group < to; group++) {
                nulls[group - from] = !hasValue[group];
            }
            states.set(0, states.get(0).withNulls(nulls));
        }
        return states;
    }

    final long retainedBytes() {
        return stateBytes() + (hasValue == null ? 0 : capacity);
    }

    /** Makes room for this many groups; the new ones start at the fold's identity. */
    abstract void grow(int newCapacity);

    /** Every row has a state. */
    abstract void merge(RowGroups rows, Batch states);

    abstract List<Column> read(int from, int to);

    abstract long stateBytes();
}
