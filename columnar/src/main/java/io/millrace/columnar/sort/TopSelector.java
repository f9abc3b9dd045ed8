package io.millrace.columnar.sort;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds each group's first rows in one batch, with a bounded heap for each group whose root is its worst row so far. */
final class TopSelector {
    private final Batch batch;
    private final RowOrder order;
    private final long[] ranks;
    private final int[] groupOfRow;
    private final int[] starts;
    private final int[] heaps;

    TopSelector(Top top, Batch batch) {
        this.batch = batch;
        this.order = new RowOrder(top.keys());
        this.ranks = top.keys().isEmpty()
                ? new long[batch.size()]
                : Ranks.prefixes(top.keys().get(0), batch);
        KeyTable groups = new KeyTable(top.groupTypes(), 0);
        groupOfRow = groupsOf(batch.select(top.groupColumns()), groups);
        starts = heapStarts(groupOfRow, groups.size(), top.limit());
        heaps = new int[starts[groups.size()]];
        offerAll(new int[groups.size()]);
    }

    /** In slices, so that each lookup finds most keys already added. */
    private static int[] groupsOf(Batch keys, KeyTable groups) {
        int[] groupOfRow = new int[keys.size()];
        for (int from = 0; from < groupOfRow.length; from += Batch.TARGET_ROWS) {
            int to = Math.min(from + Batch.TARGET_ROWS, groupOfRow.length);
            System.arraycopy(groups.add(keys.slice(from, to)), 0, groupOfRow, from, to - from);
        }
        return groupOfRow;
    }

    private static int[] heapStarts(int[] groupOfRow, int groups, long limit) {
        int[] starts = new int[groups + 1];
        for (int group : groupOfRow) {
            starts[group + 1]++;
        }
        for (int group = 0; group < groups; group++) {
            starts[group + 1] = starts[group] + (int) Math.min(starts[group + 1], limit);
        }
        return starts;
    }

    private void offerAll(int[] sizes) {
        for (int row = 0; heaps.length > 0 && row < groupOfRow.length; row++) {
            offer(row, sizes);
        }
    }

    /** True at each chosen row. */
    boolean[] isChosen() {
        boolean[] chosen = new boolean[groupOfRow.length];
        for (int row : heaps) {
            chosen[row] = true;
        }
        return chosen;
    }

    /** The chosen rows, group after group, in no order within a group. */
    int[] rows() {
        return heaps;
    }

    /** The chosen rows, group after group, and in order within each. */
    int[] sortedRows(List<SortKey> keys) {
        if (heaps.length == starts.length - 1 || keys.isEmpty()) {
            return heaps;
        }
        long[] groups = new long[heaps.length];
        Arrays.setAll(groups, place -> groupOfRow[heaps[place]]);
        List<Column> columns =
                new ArrayList<>(batch.select(keys.stream().map(SortKey::column).toList())
                        .gather(heaps, 0, heaps.length)
                        .columns());
        columns.add(new LongColumn(groups.length, groups, null));
        List<SortKey> byGroup = new ArrayList<>(SortKey.overOwnColumns(keys));
        byGroup.add(0, SortKey.ascending(keys.size(), DataType.BIGINT));
        int[] sorted = RowSorter.order(byGroup, new Batch(heaps.length, columns));
        Arrays.setAll(sorted, place -> heaps[sorted[place]]);
        return sorted;
    }

    private void offer(int row, int[] sizes) {
        int group = groupOfRow[row];
        int root = starts[group];
        int capacity = starts[group + 1] - root;
        if (sizes[group] < capacity) {
            int at = sizes[group]++;
            for (; at > 0 && precedes(heaps[root + (at - 1) / 2], row); at = (at - 1) / 2) {
                heaps[root + at] = heaps[root + (at - 1) / 2];
            }
            heaps[root + at] = row;
        } else if (precedes(row, heaps[root])) {
            int at = 0;
            for (int child = 1; child < capacity; child = 2 * at + 1) {
                child += child + 1 < capacity && precedes(heaps[root + child], heaps[root + child + 1]) ? 1 : 0;
                if (!precedes(row, heaps[root + child])) {
                    break;
                }
                heaps[root + at] = heaps[root + child];
                at = child;
            }
            heaps[root + at] = row;
        }
    }

    private boolean precedes(int a, int b) {
        return ranks[a] != ranks[b] ? ranks[a] < ranks[b] : order.compare(batch, a, batch, b) < 0;
    }
}
