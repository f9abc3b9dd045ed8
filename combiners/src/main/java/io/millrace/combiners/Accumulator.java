package io.millrace.combiners;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The running state of one {@link Fold} for every group of a table. */
abstract class Accumulator {
    private int groupCount;
    private int capacity;

    /** Which groups have had a value. Absent until a null arrives, since until then they all have. */
    private boolean @Nullable [] hasValue;

    /** Merges one state a row into that row's group, and ignores nulls. Groups are numbered below the count. */
    final void add(int[] groupOfRow, int newGroupCount, Column states) {
        if (newGroupCount > capacity) {
            capacity = Math.max(newGroupCount, Columns.checkLength(2L * capacity));
            hasValue = hasValue == null ? null : Arrays.copyOf(hasValue, capacity);
            grow(capacity);
        }
        boolean[] nulls = states.nulls();
        if (nulls != null && hasValue == null) {
            hasValue = new boolean[capacity];
            Arrays.fill(hasValue, 0, groupCount, true);
        }
        groupCount = newGroupCount;

        int[] groups = groupOfRow;
        Column values = states;
        if (nulls != null) {
            int[] present = Columns.presentRows(states);
            values = states.gather(present, 0, present.length);
            groups = present;
            for (int i = 0; i < present.length; i++) {
                groups[i] = groupOfRow[present[i]];
            }
        }
        if (hasValue != null) {
            for (int group : groups) {
                hasValue[group] = true;
            }
        }
        merge(groups, values);
    }

    /** The states of a range of groups: null where a group has had no value. */
    final Column states(int from, int to) {
        Column states = read(from, to);
        if (hasValue == null) {
            return states;
        }
        boolean[] nulls = new boolean[to - from];
        for (int group = from; group < to; group++) {
            nulls[group - from] = !hasValue[group];
        }
        return states.withNulls(nulls);
    }

    final long retainedBytes() {
        return stateBytes() + (hasValue == null ? 0 : capacity);
    }

    /** Makes room for this many groups; the new ones start at the fold's identity. */
    abstract void grow(int newCapacity);

    /** {@code values} has no nulls, and exactly one row for each entry of {@code groups}. */
    abstract void merge(int[] groups, Column values);

    abstract Column read(int from, int to);

    abstract long stateBytes();
}
