package io.millrace.jobs.sql;

import io.millrace.columnar.type.Field;
import io.millrace.jobs.SqlDescription;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlNode;

/** Takes a whole query from its text to a plan. */
final class Queries {
    private final Fragments fragments;
    private final Statement statement;
    private final Named bound;

    /** Parses the query, opens its tables and binds it. */
    Queries(SqlQuery query, TableNames tables, Parameters parameters, Fragments fragments) {
        this.fragments = fragments;
        FragmentParser parser = new FragmentParser(fragments.addQuery(
                query.source(),
                query.text(),
                query.doubleQuotedNames() ? Fragment.Syntax.QUERY_WITH_QUOTED_NAMES : Fragment.Syntax.QUERY));
        this.statement = new Statement(parser, tables, parameters);
        SqlNode parsed = parser.query();
        parameters.checkCount(parser.lifted());
        Named result = new QueryBinder(statement).bind(parsed);
        result = new Named(result.query(), unique(result.names()));
        if (query.where() != null || query.select() != null) {
            String alias = statement.newAlias();
            TemplateQuery options = new TemplateQuery(fragments, "the query's result", List.of());
            Scope scope = result.scope("The query's result", alias);
            SqlNode where = options.where(query.where(), scope);
            Outputs outputs = options.selected(query.select(), scope);
            result = new Named(SqlNodes.select(outputs.selectList(), result.as(alias), where), outputs.names());
        }
        this.bound = result;
    }

    /** Files and clients tell columns apart by name, so a repeated one gets a number. */
    private static List<String> unique(List<String> names) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.addAll(names);
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> unique = new ArrayList<>();
        for (String name : names) {
            int number = 2;
            while (seen.contains(name) && !taken.add(name + "_" + number)) {
                number++;
            }
            unique.add(seen.add(name) ? name : name + "_" + number);
        }
        return unique;
    }

    QueryPlanner.Planned plan() {
        PlanNode plan = new Algebra(bound, statement.tables(), fragments).plan();
        List<Field> parameters =
                statement.parameters().fields(statement.parser().lifted());
        return new QueryPlanner.Planned(
                new PlanNode.Query(plan), new SqlDescription(plan.schema(), parameters, Plans.isOrdered(plan)));
    }
}
