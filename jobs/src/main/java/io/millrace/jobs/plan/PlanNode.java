package io.millrace.jobs.plan;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.AggregateCall;
import io.millrace.formats.Table;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A relational operator. Filters are already pushed down, and no node returns a column that nothing reads. */
public sealed interface PlanNode {
    Schema schema();

    /**
     * Reads columns of a table.
     *
     * @param skipFilter over the table's whole schema, and only for skipping: a {@link Filter} above applies it
     */
    record Read(
            Table table, List<Integer> columns, @Nullable Expr skipFilter) implements PlanNode {
        @Override
        public Schema schema() {
            return table.schema().select(columns);
        }
    }

    /** Keeps the rows for which the condition is true. */
    record Filter(PlanNode input, Expr condition) implements PlanNode {
        @Override
        public Schema schema() {
            return input.schema();
        }
    }

    /** Computes one expression for each column of the schema. */
    record Project(PlanNode input, List<Expr> expressions, Schema schema) implements PlanNode {}

    /** Returns the keys, which are input columns, then one column for each call. */
    record Aggregate(PlanNode input, List<Integer> keys, List<AggregateCall> calls, Schema schema)
            implements PlanNode {}

    /**
     * An equi-join on one or more pairs of columns, each pair of exactly one type.
     *
     * @param output the columns returned, as indexes into the left input's columns followed by the right's
     */
    record Join(
            PlanNode left,
            PlanNode right,
            JoinType type,
            List<Integer> leftKeys,
            List<Integer> rightKeys,
            List<Integer> output,
            Schema schema)
            implements PlanNode {}
}
