package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.window.WindowCall;
import io.millrace.formats.Table;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import java.util.Map;

/**
 * A relational operator while its conditions are being moved. A column's index is not its place but its identity in the
 * whole query, so an expression keeps its meaning wherever it moves.
 */
sealed interface Rel {
    List<ColumnRef> columns();

    /** All the columns of a table. */
    record Read(Table table, List<ColumnRef> columns) implements Rel {}

    /** Rows of constants. */
    record Values(List<List<Expr>> rows, List<ColumnRef> columns) implements Rel {}

    /** Keeps the rows that meet all the conditions, which are tried in order. */
    record Filter(Rel input, List<Expr> conditions) implements Rel {
        @Override
        public List<ColumnRef> columns() {
            return input.columns();
        }
    }

    /** Returns the map's keys, in its order. A column that is passed on maps to itself. */
    record Project(Rel input, Map<ColumnRef, Expr> values) implements Rel {
        @Override
        public List<ColumnRef> columns() {
            return List.copyOf(values.keySet());
        }
    }

    /** Makes one row of each input row for every list of expressions. */
    record Expand(Rel input, List<List<Expr>> projections, List<ColumnRef> columns) implements Rel {}

    /** The keys are passed on from the input. */
    record Aggregate(Rel input, List<ColumnRef> keys, Map<ColumnRef, AggregateCall> calls) implements Rel {
        @Override
        public List<ColumnRef> columns() {
            return Rels.concat(keys, calls.keySet());
        }
    }

    /** Adds a column for each call. */
    record Window(Rel input, List<ColumnRef> partition, List<SortKey> order, Map<ColumnRef, WindowCall> calls)
            implements Rel {
        @Override
        public List<ColumnRef> columns() {
            return Rels.concat(input.columns(), calls.keySet());
        }
    }

    /** Without keys, any rows will do, unless the input is in order. The limit counts the rows after the offset. */
    record Sort(Rel input, List<SortKey> keys, Slice slice) implements Rel {
        @Override
        public List<ColumnRef> columns() {
            return input.columns();
        }
    }

    /** Rows match if they meet all the conditions, of which there may be none. */
    record Join(Rel left, Rel right, JoinType type, List<Expr> conditions) implements Rel {
        @Override
        public List<ColumnRef> columns() {
            return type.returnsPairs() ? Rels.concat(left.columns(), right.columns()) : left.columns();
        }
    }

    /** The left's rows, each with the OR over the right's rows of the AND of the conditions: EXISTS, or IN. */
    record Mark(Rel left, Rel right, List<Expr> conditions, ColumnRef column) implements Rel {
        @Override
        public List<ColumnRef> columns() {
            return Rels.concat(left.columns(), List.of(column));
        }
    }

    /** All the rows of all the inputs, whose columns correspond by place. */
    record Union(List<Rel> inputs, List<ColumnRef> columns) implements Rel {}
}
