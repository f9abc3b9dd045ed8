package io.millrace.jobs.sql;

import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** Takes each template from its options, through one Calcite query, to a plan. */
final class Templates {
    private Templates() {}

    static PlanNode aggregate(Table input, Clauses clauses, Fragments fragments) {
        CatalogTable table = new CatalogTable("input", input);
        TemplateQuery query = new TemplateQuery(fragments, input.name());
        return plan(query.assemble(table.rows(), table.scope(), clauses), List.of(table), fragments);
    }

    static PlanNode join(
            JoinSide left, JoinSide right, String on, JoinType type, Clauses clauses, Fragments fragments) {
        CatalogTable leftTable = new CatalogTable("l", left.table());
        CatalogTable rightTable = new CatalogTable("r", right.table());
        String both = left.table().name() + " and " + right.table().name();
        JoinedTables joined = new JoinedTables(
                leftTable.scope(), rightTable.scope(), FragmentParser.list(fragments.add("--on", both, on)));
        SqlNode from = joined.join(
                new TemplateQuery(fragments, left.table().name()).filtered(leftTable, "--left-where", left.where()),
                new TemplateQuery(fragments, right.table().name()).filtered(rightTable, "--right-where", right.where()),
                type);
        TemplateQuery query = new TemplateQuery(fragments, both);
        return plan(query.assemble(from, joined.scope(), clauses), List.of(leftTable, rightTable), fragments);
    }

    private static PlanNode plan(TemplateQuery.Named query, List<CatalogTable> tables, Fragments fragments) {
        return Lowering.lower(FilterPushDown.apply(Converter.convert(query.query(), tables, fragments)), query.names());
    }
}
