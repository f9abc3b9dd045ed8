package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.AggregateCall;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A plan node, and which of the query's columns it has in each place. */
final class Lowered {
    private final PlanNode plan;
    private final Schema schema;
    private final List<ColumnRef> columns;
    private final Map<ColumnRef, Integer> places = new HashMap<>();

    Lowered(PlanNode plan, List<ColumnRef> columns) {
        this.plan = plan;
        this.schema = plan.schema();
        this.columns = columns;
        columns.forEach(column -> places.put(column, places.size()));
    }

    PlanNode plan() {
        return plan;
    }

    Schema schema() {
        return schema;
    }

    List<ColumnRef> columns() {
        return columns;
    }

    /** A node above this one that has the same columns. */
    Lowered under(PlanNode parent) {
        return new Lowered(parent, columns);
    }

    Lowered only(List<ColumnRef> wanted) {
        return new Lowered(Plans.pick(plan, places(wanted)), wanted);
    }

    /** The reference to a column by its place. */
    ColumnRef column(ColumnRef column) {
        return Exprs.column(schema, requireNonNull(places.get(column), column.name()));
    }

    List<Integer> places(List<ColumnRef> wanted) {
        return wanted.stream().map(column -> column(column).index()).toList();
    }

    List<Expr> lower(List<? extends Expr> expressions) {
        return expressions.stream()
                .map(expression -> Terms.substitute(expression, this::column))
                .toList();
    }

    AggregateCall lower(AggregateCall call) {
        return Terms.substitute(call, this::column);
    }

    List<PlanNode.SortKey> order(List<SortKey> keys) {
        return keys.stream()
                .map(key -> new PlanNode.SortKey(
                        column((ColumnRef) key.value()).index(), key.descending(), key.nullsFirst()))
                .toList();
    }
}
