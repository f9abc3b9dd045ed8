package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Assembles a template's clauses into one query tree. */
final class TemplateQuery {
    private static final String GROUPS = "groups";

    /** A query with the names that the user will see on its columns. */
    record Named(SqlNode query, List<String> names) {}

    private final Fragments fragments;
    private final String tables;

    TemplateQuery(Fragments fragments, String tables) {
        this.fragments = fragments;
        this.tables = tables;
    }

    Named assemble(SqlNode from, Scope input, Clauses clauses) {
        SqlNode where = clauses.where() == null ? null : condition("--where", clauses.where(), input, null);
        if (clauses.by().isEmpty() && clauses.aggregates().isEmpty()) {
            if (clauses.having() != null) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION, "--having needs --by or --agg. To filter rows, use --where.");
            }
            return project(from, where, input, clauses.select());
        }
        Outputs outputs = new Outputs();
        for (String text : clauses.by()) {
            for (Item item : FragmentParser.namedList(fragments.add("--by", tables, text))) {
                outputs.add(item, input, null);
            }
        }
        SqlNodeList keys = new SqlNodeList(outputs.expressions(), SqlParserPos.ZERO);
        for (String text : clauses.aggregates()) {
            for (Item item : FragmentParser.namedList(fragments.add("--agg", tables, text))) {
                outputs.add(item, input.orElse(outputs.scope(input.owner())), input);
            }
        }
        if (keys.isEmpty() && outputs.expressions().stream().noneMatch(TemplateQuery::hasAggregate)) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    outputs.expressions().get(0).getParserPosition(),
                    "--agg needs an aggregate, such as sum(x) or count(*). To compute a value for each row, use"
                            + " --select.");
        }
        SqlNode having = clauses.having() == null
                ? null
                : condition(
                        "--having",
                        clauses.having(),
                        outputs.scope(input.owner()).orElse(input),
                        input);
        SqlNode grouped = select(outputs.selectList(), from, where, keys.isEmpty() ? null : keys, having);
        if (clauses.select() == null) {
            return new Named(grouped, outputs.names());
        }
        return project(alias(grouped, GROUPS), null, outputs.resultScope(GROUPS), clauses.select());
    }

    private Named project(SqlNode from, @Nullable SqlNode where, Scope scope, @Nullable String select) {
        Outputs outputs = new Outputs();
        if (select == null) {
            outputs.addAll(SqlIdentifier.STAR, scope);
        } else {
            for (Item item : FragmentParser.namedList(fragments.add("--select", tables, select))) {
                outputs.add(item, scope, null);
            }
        }
        return new Named(select(outputs.selectList(), from, where, null, null), outputs.names());
    }

    /** The rows of a table that meet a condition. */
    SqlNode filtered(CatalogTable table, String option, @Nullable String where) {
        if (where == null) {
            return table.rows();
        }
        SqlNode condition = condition(option, where, table.scope(), null);
        return alias(select(SqlNodeList.of(SqlIdentifier.STAR), table.rows(), condition, null, null), table.alias());
    }

    private SqlNode condition(String option, String text, Scope scope, @Nullable Scope aggregated) {
        return condition(FragmentParser.single(fragments.add(option, tables, text)), scope, aggregated);
    }

    static SqlNode condition(Item item, Scope scope, @Nullable Scope aggregated) {
        SqlNode bound = new Binder(item.lifted(), scope, aggregated).bind(item.expression());
        return ScalarOperator.CONDITION.node(List.of(bound), item.expression().getParserPosition());
    }

    private static boolean hasAggregate(SqlNode node) {
        return node instanceof SqlCall call
                && (call.getOperator().isAggregator()
                        || call.getOperandList().stream().anyMatch(TemplateQuery::hasAggregate));
    }

    static SqlNode alias(SqlNode node, String name) {
        return SqlStdOperatorTable.AS.createCall(SqlParserPos.ZERO, node, new SqlIdentifier(name, SqlParserPos.ZERO));
    }

    private static SqlNode select(
            SqlNodeList items,
            SqlNode from,
            @Nullable SqlNode where,
            @Nullable SqlNodeList groupBy,
            @Nullable SqlNode having) {
        return new SqlSelect(
                SqlParserPos.ZERO, null, items, from, where, groupBy, having, null, null, null, null, null, null);
    }
}
