package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import java.util.OptionalLong;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Takes each template from its options to a plan. */
final class Templates {
    private static final String INPUT = "input";

    private Templates() {}

    static PlanNode aggregate(Table input, Clauses clauses, Fragments fragments) {
        CatalogTable table = new CatalogTable(INPUT, input);
        TemplateQuery query = new TemplateQuery(fragments, input.name(), clauses.functions());
        return query.plan(TemplateRows.read(table, new Symbols()), table.scope(), clauses);
    }

    static PlanNode join(
            JoinSide left, JoinSide right, String on, JoinType type, Clauses clauses, Fragments fragments) {
        CatalogTable leftTable = new CatalogTable("l", left.table());
        CatalogTable rightTable = new CatalogTable("r", right.table());
        TemplateQuery query = new TemplateQuery(
                fragments, left.table().name() + " and " + right.table().name(), clauses.functions());
        JoinedTables joined = new JoinedTables(
                query,
                leftTable.sideScope(),
                rightTable.sideScope(),
                type,
                FragmentParser.list(query.fragment("--on", on)));
        Symbols symbols = new Symbols();
        TemplateRows rows = joined.join(
                query.filtered(leftTable, symbols, "--left-where", left.where()),
                query.filtered(rightTable, symbols, "--right-where", right.where()));
        return query.plan(rows, joined.scope(), clauses);
    }

    /** An option's name, and its text if it was given. */
    record Option(String name, @Nullable String text) {}

    static PlanNode ordered(
            Table input,
            @Nullable String where,
            Option per,
            Option orderBy,
            OptionalLong limit,
            @Nullable String select,
            Fragments fragments) {
        CatalogTable table = new CatalogTable(INPUT, input);
        TemplateQuery query = new TemplateQuery(fragments, input.name(), List.of());
        Scope scope = table.scope();
        SqlNode condition = query.where(where, scope);
        Ordering ordering = new Ordering(query, query.selected(select, scope), scope);
        if (per.text != null) {
            ordering.groupBy(query.fragment(per.name, per.text));
        }
        if (orderBy.text != null) {
            ordering.orderBy(query.fragment(orderBy.name, orderBy.text));
        }
        return ordering.sort(
                TemplateRows.read(table, new Symbols()).where(condition).plan(ordering.withKeys()), limit);
    }

    static Expr condition(Table input, Option condition, Fragments fragments) {
        CatalogTable table = new CatalogTable(INPUT, input);
        TemplateQuery query = new TemplateQuery(fragments, input.name(), List.of());
        Item item = FragmentParser.single(query.fragment(condition.name, requireNonNull(condition.text)));
        // The first symbols number the columns as the schema does.
        return TemplateRows.read(table, new Symbols()).lower(query.condition(item, table.scope(), null));
    }
}
