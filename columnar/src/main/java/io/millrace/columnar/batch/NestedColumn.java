package io.millrace.columnar.batch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists, maps or structs. Row {@code i} owns the rows {@code offsets[i]} to {@code offsets[i + 1]} of every child; a
 * struct owns one, or none when it is null. The offsets run from zero to the children's size.
 */
public final class NestedColumn extends Column {
    private final int[] offsets;
    private final List<Column> children;

    /** Keeps the arrays without a copy. {@code nulls} may be null if no row is. */
    public NestedColumn(int size, int[] offsets, List<Column> children, boolean @Nullable [] nulls) {
        super(size, nulls);
        this.offsets = offsets;
        this.children = List.copyOf(children);
    }

    /** Where each row starts in the children, and after those where the last one ends. */
    public int[] offsets() {
        return offsets;
    }

    /** A list's elements, a map's keys and then its values, or a struct's fields. */
    public List<Column> children() {
        return children;
    }

    @Override
    public NestedColumn gather(int[] rows, int from, int to) {
        int count = to - from;
        int[] starts = gatherOffsets(offsets, rows, from, to);
        int[] childRows = new int[starts[count]];
        for (int i = 0; i < count; i++) {
            int shift = offsets[rows[from + i]] - starts[i];
            for (int element = starts[i]; element < starts[i + 1]; element++) {
                childRows[element] = element + shift;
            }
        }
        List<Column> gathered = children.stream()
                .map(child -> child.gather(childRows, 0, childRows.length))
                .toList();
        return new NestedColumn(count, starts, gathered, gatherNulls(rows, from, to));
    }

    @Override
    public NestedColumn withNulls(boolean @Nullable [] newNulls) {
        return new NestedColumn(size(), offsets, children, newNulls);
    }

    @Override
    public long valueBytes(int from, int to) {
        long bytes = 4L * (to - from);
        for (Column child : children) {
            bytes += child.valueBytes(offsets[from], offsets[to]);
        }
        return bytes;
    }

    @Override
    public long retainedBytes() {
        return overheadBytes()
                + 4L * offsets.length
                + children.stream().mapToLong(Column::retainedBytes).sum();
    }
}
