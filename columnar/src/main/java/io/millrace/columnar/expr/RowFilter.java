package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.Arrays;

/** Keeps the rows for which a condition is true. For one thread. */
public final class RowFilter {
    private final Compiler compiler = new Compiler();
    private final Node condition;
    private int[] rows = new int[0];

    /** Compiles the condition, which must be boolean. */
    public RowFilter(Expr condition) {
        DataType type = condition.type();
        if (type.kind() != DataType.Kind.BOOLEAN && type.kind() != DataType.Kind.NULL) {
            throw new MillraceException(
                    ErrorCode.TYPE_MISMATCH,
                    "The filter " + condition + " is of type " + type
                            + ", not a condition. Compare it with something.");
        }
        this.condition = compiler.compile(condition);
    }

    /** The rows that pass: the same batch if all do, and an empty one if none does. */
    public Batch apply(Batch batch) {
        int count = findRows(batch);
        return count == batch.size() ? batch : batch.gather(rows, 0, count);
    }

    /** The numbers of the rows that pass, ascending, in an array of just that length which the caller owns. */
    public int[] select(Batch batch) {
        int count = findRows(batch);
        return Arrays.copyOf(rows, count);
    }

    private int findRows(Batch batch) {
        int size = batch.size();
        if (rows.length < size) {
            rows = new int[size];
        }
        int[] all = rows;
        for (int row = 0; row < size; row++) {
            all[row] = row;
        }
        return condition.keepTrue(new Frame(batch, compiler.nodeCount()), all, size);
    }
}
