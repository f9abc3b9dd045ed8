package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import org.jspecify.annotations.Nullable;

/** Some rows of one batch, with the values computed for them so far. */
final class Frame {
    private static final int[] ALL_ROWS = {};

    private final Batch batch;
    private final @Nullable Frame parent;
    private final int[] parentRows;
    private final int size;
    private final @Nullable Column[] values;

    Frame(Batch batch, int nodeCount) {
        this(batch, null, ALL_ROWS, batch.size(), nodeCount);
    }

    private Frame(Batch batch, @Nullable Frame parent, int[] parentRows, int size, int nodeCount) {
        this.batch = batch;
        this.parent = parent;
        this.parentRows = parentRows;
        this.size = size;
        this.values = new Column[nodeCount];
    }

    int size() {
        return size;
    }

    /** The first {@code count} of the ascending {@code rows}, which must not change while the result is in use. */
    Frame subset(int[] rows, int count) {
        return count == size ? this : new Frame(batch, this, rows, count, values.length);
    }

    Column input(int index) {
        return parent == null ? batch.column(index) : parent.input(index).gather(parentRows, 0, size);
    }

    Column valueOf(Node node) {
        Column value = values[node.slot];
        if (value == null) {
            Column inherited = parent == null || node instanceof Node.Constant ? null : parent.values[node.slot];
            value = inherited == null ? node.evaluate(this) : inherited.gather(parentRows, 0, size);
            values[node.slot] = value;
        }
        return value;
    }
}
