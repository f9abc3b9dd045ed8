package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.core.ErrorCode;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The groups and the order of {@code sort}, {@code top} and {@code dedup}. Their keys are planned as further columns
 * of the result; this class then takes them out again and puts a sort in their place.
 */
final class Ordering {
    /** @param order null for a key of the groups */
    private record Key(
            SqlNode expression,
            String option,
            SqlParserPos position,
            @Nullable OrderItem order) {}

    private final TemplateQuery query;
    private final Outputs outputs;
    private final Scope scope;
    private final List<Key> keys = new ArrayList<>();

    /** A key may name the result's columns, and then the input's. */
    Ordering(TemplateQuery query, Outputs outputs, Scope input) {
        this.query = query;
        this.outputs = outputs;
        this.scope = outputs.scope(input.owner()).orElse(input);
    }

    /** Adds keys of the groups, where {@code *} is every column of the result. Call it before {@link #orderBy}. */
    void groupBy(Fragment fragment) {
        for (Item item : FragmentParser.list(fragment)) {
            if (item.expression() instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1) {
                outputs.expressions()
                        .forEach(column -> keys.add(new Key(column, fragment.option(), SqlParserPos.ZERO, null)));
            } else {
                add(item, fragment, null);
            }
        }
    }

    void orderBy(Fragment fragment) {
        FragmentParser.orderList(fragment).forEach(order -> add(order.item(), fragment, order));
    }

    private void add(Item item, Fragment fragment, @Nullable OrderItem order) {
        SqlParserPos position = item.expression().getParserPosition();
        SqlNode bound = query.binder(item, scope, null).bind(item.expression());
        if (Constant.valueOf(bound).isPresent() && !(item.expression() instanceof SqlIdentifier)) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    position,
                    "This is a constant, so it tells no rows apart. Name a column, in `backticks` if it needs quotes.");
        }
        keys.add(new Key(bound, fragment.option(), position, order));
    }

    /** The result's columns, then the keys. */
    Outputs withKeys() {
        return outputs.withHidden(keys.stream().map(Key::expression).toList());
    }

    /**
     * Sorts the plan of {@link #withKeys}. Where a limit drops rows, the result is computed afterwards, so that it
     * costs nothing and cannot fail on those rows.
     */
    PlanNode sort(PlanNode plan, OptionalLong limit) {
        PlanNode input = plan instanceof PlanNode.Project project ? project.input() : plan;
        List<Expr> all =
                plan instanceof PlanNode.Project project ? project.expressions() : Exprs.columns(plan.schema());
        List<Expr> results = all.subList(0, all.size() - keys.size());
        List<Expr> keyValues = all.subList(results.size(), all.size());

        Map<Expr, Integer> carried = new LinkedHashMap<>();
        Function<Expr, Expr.ColumnRef> carry = value -> new Expr.ColumnRef(
                carried.computeIfAbsent(value, unused -> carried.size()), value.toString(), value.type());
        List<Expr> afterwards = new ArrayList<>();
        for (Expr result : results) {
            boolean early = result instanceof Expr.Call && (limit.isEmpty() || keyValues.contains(result));
            afterwards.add(early ? carry.apply(result) : Terms.substitute(result, carry::apply));
        }

        List<Integer> per = new ArrayList<>();
        List<PlanNode.SortKey> order = new ArrayList<>();
        Set<Integer> used = new HashSet<>();
        for (int index = 0; index < keys.size(); index++) {
            Key key = keys.get(index);
            Keys.requireFlat(keyValues.get(index), key.option, key.position);
            int column = carry.apply(keyValues.get(index)).index();
            if (!used.add(column)) {
                continue;
            }
            if (key.order == null) {
                per.add(column);
            } else {
                order.add(new PlanNode.SortKey(column, key.order.descending(), key.order.nullsFirst()));
            }
        }
        PlanNode rows = Plans.project(input, List.copyOf(carried.keySet()));
        return Plans.project(
                new PlanNode.Sort(rows, List.copyOf(per), List.copyOf(order), limit), afterwards, outputs.names());
    }
}
