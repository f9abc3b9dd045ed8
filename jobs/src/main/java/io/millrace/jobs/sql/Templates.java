package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Takes each template from its options, through one Calcite query, to a plan. */
final class Templates {
    private static final String INPUT = "input";

    private Templates() {}

    static PlanNode aggregate(Table input, Clauses clauses, Fragments fragments) {
        CatalogTable table = new CatalogTable(INPUT, input);
        TemplateQuery query = new TemplateQuery(fragments, input.name(), clauses.functions());
        TemplateQuery.Named named = query.assemble(table.rows(), table.scope(), clauses);
        return plan(Converter.convert(named.query(), List.of(table), fragments), named);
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
        TemplateQuery.Named named = query.assemble(from, joined.scope(), clauses);
        return plan(
                joined.withType(Converter.convert(named.query(), List.of(leftTable, rightTable), fragments)), named);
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
        TemplateQuery.Named named = TemplateQuery.project(table.rows(), condition, ordering.withKeys());
        return ordering.sort(plan(Converter.convert(named.query(), List.of(table), fragments), named), limit);
    }

    static Expr condition(Table input, Option condition, Fragments fragments) {
        CatalogTable table = new CatalogTable(INPUT, input);
        TemplateQuery query = new TemplateQuery(fragments, input.name(), List.of());
        Item item = FragmentParser.single(query.fragment(condition.name, requireNonNull(condition.text)));
        Outputs outputs = new Outputs(query).withHidden(List.of(query.condition(item, table.scope(), null)));
        RelNode converted = Converter.convert(
                TemplateQuery.project(table.rows(), null, outputs).query(), List.of(table), fragments);
        Function<RexInputRef, Expr> columns = column -> Projects.column(input.schema(), column.getIndex());
        return converted instanceof Project project
                ? Rexes.lower(project.getProjects().get(0), columns)
                : Projects.column(input.schema(), 0);
    }

    private static PlanNode plan(RelNode converted, TemplateQuery.Named named) {
        return Lowering.lower(FilterPushDown.apply(converted), named.names());
    }
}
