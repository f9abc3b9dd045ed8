package io.millrace.jobs.plan;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.window.WindowCall;
import io.millrace.formats.Table;
import io.millrace.skewjoin.JoinType;
import java.io.Serializable;
import java.util.List;
import java.util.OptionalLong;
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
     * A join on any number of pairs of equal columns, each pair of exactly one type. Without a pair, every two rows are
     * candidates.
     *
     * @param condition what a pair of rows with equal keys must also meet to match, over the left input's columns
     *     followed by the right's
     * @param output the columns returned, numbered as in the condition. A semi or anti join returns none of the right's
     */
    record Join(
            PlanNode left,
            PlanNode right,
            JoinType type,
            List<Integer> leftKeys,
            List<Integer> rightKeys,
            @Nullable Expr condition,
            List<Integer> output,
            Schema schema)
            implements PlanNode {}

    /**
     * Without {@code per}, puts all rows in order and cuts them at the limit. With it, keeps the first {@code limit} rows
     * of each group, in no order between groups. No column of {@code per} or of a key is nested.
     *
     * @param per the input columns that make a group
     * @param keys empty if any order will do
     */
    record Sort(PlanNode input, List<Integer> per, List<SortKey> keys, OptionalLong limit) implements PlanNode {
        @Override
        public Schema schema() {
            return input.schema();
        }
    }

    /** Drops the first rows of its input, and keeps the order of the rest. */
    record Offset(PlanNode input, long rows) implements PlanNode {
        @Override
        public Schema schema() {
            return input.schema();
        }
    }

    /** All the rows of all the inputs, which have exactly the types of the schema. */
    record Union(List<PlanNode> inputs, Schema schema) implements PlanNode {}

    /** Rows of constant expressions, of exactly the types of the schema. There may be no row, or no column. */
    record Values(List<List<Expr>> rows, Schema schema) implements PlanNode {}

    /** Makes one row of each input row for every list of expressions, as grouping sets need. */
    record Expand(PlanNode input, List<List<Expr>> projections, Schema schema) implements PlanNode {}

    /**
     * Returns the input's columns, then one for each call.
     *
     * @param partition the input columns that make a partition
     * @param order of the rows within a partition
     */
    record Window(PlanNode input, List<Integer> partition, List<SortKey> order, List<WindowCall> calls, Schema schema)
            implements PlanNode {}

    /** A subplan that is computed once, however many nodes have this very instance as their input. */
    record Shared(PlanNode input) implements PlanNode {
        @Override
        public Schema schema() {
            return input.schema();
        }
    }

    /**
     * The root of a whole SQL query. Below it, inner joins may be in any order and equal subplans are computed once. Its
     * small stages run without a job, and it shares the JVM's memory with other queries.
     */
    record Query(PlanNode input) implements PlanNode {
        @Override
        public Schema schema() {
            return input.schema();
        }
    }

    /** An input column to order by. */
    record SortKey(int column, boolean descending, boolean nullsFirst) implements Serializable {}
}
