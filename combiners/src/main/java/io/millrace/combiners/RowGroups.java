package io.millrace.combiners;

import org.jspecify.annotations.Nullable;

/** The group of each row of a batch. */
final class RowGroups {
    private final int[] groupOfRow;
    private final int groupCount;
    private int @Nullable [] sizes;

    /** Groups are numbered below the count, and the array has exactly one entry for each row. */
    RowGroups(int[] groupOfRow, int groupCount) {
        this.groupOfRow = groupOfRow;
        this.groupCount = groupCount;
    }

    int[] groupOfRow() {
        return groupOfRow;
    }

    int groupCount() {
        return groupCount;
    }

    RowGroups gather(int[] rows) {
        int[] groups = new int[rows.length];
        for (int i = 0; i < groups.length; i++) {
            groups[i] = groupOfRow[rows[i]];
        }
        return new RowGroups(groups, groupCount);
    }

    /** The number of rows in each group. They are counted once, however many folds ask. */
    int[] sizes() {
        if (sizes == null) {
            int[] counted = new int[groupCount];
            for (int group : groupOfRow) {
                counted[group]++;
            }
            sizes = counted;
        }
        return sizes;
    }
}
