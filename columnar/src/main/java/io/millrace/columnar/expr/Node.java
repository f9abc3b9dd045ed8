package io.millrace.columnar.expr;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.batch.WideColumn;
import java.util.Collections;

/** One step of a compiled expression. Ask a {@link Frame} for its value, which is then computed only once. */
abstract class Node {
    /** Where frames keep this node's value; given by the compiler. */
    int slot;

    abstract Column evaluate(Frame frame);

    /**
     * Drops from the first {@code count} of the ascending {@code rows} those for which this condition is not true,
     * without evaluating it on any other row.
     *
     * @return how many are left
     */
    int keepTrue(Frame frame, int[] rows, int count) {
        LongColumn truth = (LongColumn) frame.subset(rows, count).valueOf(this);
        long[] values = truth.values();
        boolean[] nulls = truth.nulls();
        int kept = 0;
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += nulls != null && nulls[i] ? 0 : (int) values[i];
        }
        return kept;
    }

    /** A column of the input. */
    static final class Input extends Node {
        private final int index;

        Input(int index) {
            this.index = index;
        }

        @Override
        Column evaluate(Frame frame) {
            return frame.input(index);
        }
    }

    /** A literal. Its arrays are filled once and shared by all batches. */
    static final class Constant extends Node {
        private final Expr.Literal literal;
        private Column filled;

        Constant(Expr.Literal literal) {
            this.literal = literal;
            Column one = Values.column(literal.type(), Collections.singletonList(literal.value()));
            filled = one instanceof BytesColumn entry ? new DictionaryColumn(1, new int[1], entry, null) : one;
        }

        @Override
        Column evaluate(Frame frame) {
            int size = frame.size();
            if (literal.value() == null) {
                return Columns.allNull(literal.type(), size);
            }
            if (filled.size() < size) {
                filled = filled.gather(new int[size], 0, size);
            }
            if (filled instanceof DictionaryColumn coded) {
                return new DictionaryColumn(size, coded.codes(), coded.dictionary(), null);
            }
            return filled instanceof WideColumn wide
                    ? new WideColumn(size, wide.high(), wide.low(), null)
                    : new LongColumn(size, ((LongColumn) filled).values(), null);
        }
    }
}
