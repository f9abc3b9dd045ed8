package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import java.util.OptionalLong;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Takes each template from its options, through one Calcite query, to a plan. */
final class Templates {
    private static final String INPUT = "input";

    private Templates() {}

    static PlanNode aggregate(Table input, Clauses clauses, Fragments fragments) {
        CatalogTable table = new CatalogTable(INPUT, input);
        TemplateQuery query = new TemplateQuery(fragments, input.name(), clauses.functions());
        Named named = query.assemble(table.rows(), table.scope(), clauses);
        return new Algebra(named, List.of(table), fragments).plan();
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
        SqlNode from = joined.join(
                query.filtered(leftTable, "--left-where", left.where()),
                query.filtered(rightTable, "--right-where", right.where()));
        Named named = query.assemble(from, joined.scope(), clauses);
        Algebra algebra = new Algebra(named, List.of(leftTable, rightTable), fragments);
        joined.requireKey(algebra.written());
        return algebra.plan();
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
        Named named = TemplateQuery.project(table.rows(), condition, ordering.withKeys());
        return ordering.sort(new Algebra(named, List.of(table), fragments).plan(), limit);
    }

    static Expr condition(Table input, Option condition, Fragments fragments) {
        CatalogTable table = new CatalogTable(INPUT, input);
        TemplateQuery query = new TemplateQuery(fragments, input.name(), List.of());
        Item item = FragmentParser.single(query.fragment(condition.name, requireNonNull(condition.text)));
        Outputs outputs = Outputs.withUniqueNames().withHidden(List.of(query.condition(item, table.scope(), null)));
        PlanNode plan =
                new Algebra(TemplateQuery.project(table.rows(), null, outputs), List.of(table), fragments).plan();
        PlanNode.Project project = (PlanNode.Project) plan;
        List<Integer> read = ((PlanNode.Read) project.input()).columns();
        return Terms.substitute(
                project.expressions().get(0), column -> Exprs.column(input.schema(), read.get(column.index())));
    }
}
