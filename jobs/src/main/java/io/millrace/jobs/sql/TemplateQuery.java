package io.millrace.jobs.sql;

import io.millrace.combiners.AggregateFunction;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.plan.PlanNode;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds a template's clauses, and applies them to its rows. */
final class TemplateQuery {
    private static final String GROUPS = "groups";

    private final Fragments fragments;
    private final String tables;
    private final AggregateCatalog aggregates;

    TemplateQuery(Fragments fragments, String tables, List<AggregateFunction> functions) {
        this.fragments = fragments;
        this.tables = tables;
        this.aggregates = new AggregateCatalog(functions);
    }

    Fragment fragment(String option, String text) {
        return fragments.add(option, tables, text);
    }

    PlanNode plan(TemplateRows from, Scope input, Clauses clauses) {
        TemplateRows rows = from.where(where(clauses.where(), input));
        if (clauses.by().isEmpty() && clauses.aggregates().isEmpty()) {
            if (clauses.having() != null) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION, "--having needs --by or --agg. To filter rows, use --where.");
            }
            return rows.plan(selected(clauses.select(), input));
        }
        Outputs outputs = Outputs.withUniqueNames();
        for (String text : clauses.by()) {
            for (Item item : FragmentParser.namedList(fragment("--by", text))) {
                outputs.add(item, binder(item, input, null));
            }
        }
        List<SqlNode> keys = outputs.expressions();
        for (String text : clauses.aggregates()) {
            for (Item item : FragmentParser.namedList(fragment("--agg", text))) {
                outputs.add(item, binder(item, input.orElse(outputs.scope(input.owner())), input));
            }
        }
        if (keys.isEmpty()
                && outputs.expressions().stream().noneMatch(output -> SqlNodes.any(output, SqlNodes::isAggregate))) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    outputs.expressions().get(0).getParserPosition(),
                    "--agg needs an aggregate, such as sum(x) or count(*). To compute a value for each row, use"
                            + " --select.");
        }
        SqlNode having = clauses.having() == null
                ? null
                : condition(
                        FragmentParser.single(fragment("--having", clauses.having())),
                        outputs.scope(input.owner()).orElse(input),
                        input);
        return rows.group(keys, outputs.expressions(), having, GROUPS, fragments)
                .plan(selected(clauses.select(), outputs.resultScope(GROUPS)));
    }

    @Nullable
    SqlNode where(@Nullable String text, Scope scope) {
        return text == null ? null : condition(FragmentParser.single(fragment("--where", text)), scope, null);
    }

    /** The columns of {@code --select}, or without it all. */
    Outputs selected(@Nullable String select, Scope scope) {
        Outputs outputs = Outputs.withUniqueNames();
        if (select == null) {
            outputs.addAll(SqlIdentifier.STAR, scope);
        } else {
            for (Item item : FragmentParser.namedList(fragment("--select", select))) {
                outputs.add(item, binder(item, scope, null));
            }
        }
        return outputs;
    }

    /** The rows of a join's side that meet a condition. */
    TemplateRows filtered(CatalogTable side, Symbols symbols, String option, @Nullable String where) {
        TemplateRows rows = TemplateRows.read(side, symbols);
        if (where == null) {
            return rows;
        }
        Item item = FragmentParser.single(fragments.add(option, side.name(), where));
        return rows.where(condition(item, side.sideScope(), null));
    }

    /** The scopes are those of a {@link Binder}. */
    Binder binder(Item item, Scope scope, @Nullable Scope aggregated) {
        return new Binder(item.lifted(), aggregates, scope, aggregated, null);
    }

    SqlNode condition(Item item, Scope scope, @Nullable Scope aggregated) {
        return binder(item, scope, aggregated).condition(item.expression());
    }
}
