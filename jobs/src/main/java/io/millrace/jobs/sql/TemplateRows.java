package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A template's operators so far, and the columns that its next clause can read. A template has no subquery to
 * decorrelate, so its bound expressions become ours without Calcite's validator and converter, which take longer to load
 * than a small run takes.
 */
final class TemplateRows {
    private final Symbols symbols;
    private final Rel rows;
    private final Map<String, List<ColumnRef>> columnsByAlias;

    private TemplateRows(Symbols symbols, Rel rows, Map<String, List<ColumnRef>> columnsByAlias) {
        this.symbols = symbols;
        this.rows = rows;
        this.columnsByAlias = columnsByAlias;
    }

    static TemplateRows read(CatalogTable table, Symbols symbols) {
        Rel read = table.read(symbols);
        return new TemplateRows(symbols, read, Map.of(table.alias(), read.columns()));
    }

    /** The operators as the template has them, before any condition has moved. */
    Rel written() {
        return rows;
    }

    TemplateRows where(@Nullable SqlNode condition) {
        return condition == null
                ? this
                : new TemplateRows(symbols, Rels.filter(rows, Conditions.conjuncts(lower(condition))), columnsByAlias);
    }

    TemplateRows join(TemplateRows right, JoinType type, SqlNode condition) {
        Map<String, List<ColumnRef>> both = new HashMap<>(columnsByAlias);
        both.putAll(right.columnsByAlias);
        List<Expr> conditions = Conditions.conjuncts(lower(condition, node -> column(node, both)));
        return new TemplateRows(symbols, new Rel.Join(rows, right.rows, type, conditions), both);
    }

    /** One row for each group that meets {@code having}, with the outputs as the columns of {@code alias}. */
    TemplateRows group(
            List<SqlNode> keys, List<SqlNode> outputs, @Nullable SqlNode having, String alias, Fragments fragments) {
        Grouping grouping = new Grouping(keys, fragments);
        List<Expr> values = lowerAll(outputs, grouping::column);
        List<Expr> conditions = having == null ? List.of() : Conditions.conjuncts(lower(having, grouping::column));
        Computed result = new Computed(symbols, Rels.filter(grouping.groups(), conditions));
        List<ColumnRef> columns = values.stream().map(result::column).toList();
        return new TemplateRows(symbols, result.added(), Map.of(alias, columns));
    }

    PlanNode plan(Outputs outputs) {
        Computed result = new Computed(symbols, rows);
        List<ColumnRef> columns = outputs.expressions().stream()
                .map(output -> result.column(lower(output)))
                .toList();
        return RelLowering.lower(new FilterPushDown(symbols).push(result.added(), List.of()), columns, outputs.names());
    }

    Expr lower(SqlNode node) {
        return lower(node, part -> column(part, columnsByAlias));
    }

    private static @Nullable ColumnRef column(SqlNode node, Map<String, List<ColumnRef>> columnsByAlias) {
        return node instanceof SqlIdentifier name
                ? requireNonNull(columnsByAlias.get(name.names.get(0))).get(ColumnNames.number(name.names.get(1)))
                : null;
    }

    /** {@code columns} gives the column that holds a part of the expression, if one does. */
    private static Expr lower(SqlNode node, Function<SqlNode, @Nullable ColumnRef> columns) {
        ColumnRef column = columns.apply(node);
        if (column != null) {
            return column;
        }
        SqlCall call = (SqlCall) node;
        ScalarOperator operator = (ScalarOperator) call.getOperator();
        List<Expr> arguments = lowerAll(call.getOperandList(), columns);
        DataType type =
                operator.resultType(call, arguments.stream().map(Expr::type).toList());
        return Problem.locating(call.getParserPosition(), () -> Expressions.cast(operator.apply(arguments), type));
    }

    private static List<Expr> lowerAll(List<SqlNode> nodes, Function<SqlNode, @Nullable ColumnRef> columns) {
        List<Expr> lowered = new ArrayList<>();
        for (SqlNode node : nodes) {
            lowered.add(lower(node, columns));
        }
        return lowered;
    }

    /** Collects the aggregates that the expressions over groups call. */
    private final class Grouping {
        private final Computed operands = new Computed(symbols, rows);
        private final Map<AggregateCall, ColumnRef> results = new LinkedHashMap<>();
        private final List<SqlNode> keys;
        private final List<ColumnRef> keyColumns;
        private final Fragments fragments;

        Grouping(List<SqlNode> keys, Fragments fragments) {
            this.keys = keys;
            this.keyColumns = operands(keys);
            this.fragments = fragments;
            keyColumns.forEach(key -> Keys.requireFlat(key, "--by", SqlParserPos.ZERO));
        }

        private List<ColumnRef> operands(List<SqlNode> nodes) {
            return nodes.stream().map(node -> operands.column(lower(node))).toList();
        }

        @Nullable
        ColumnRef column(SqlNode node) {
            if (node instanceof SqlCall call && call.getOperator() instanceof AggregateOperator operator) {
                List<ColumnRef> arguments = operands(call.getOperandList());
                DataType type =
                        operator.resultType(arguments.stream().map(Expr::type).toList(), call.getParserPosition());
                return results.computeIfAbsent(operator.lower(arguments), own -> symbols.fresh(own.toString(), type));
            }
            // A constant stays one even if it is a key too, because a type may depend on it.
            int key = Constant.valueOf(node).isPresent() ? -1 : SqlNodes.indexOf(node, keys);
            if (key < 0 && node instanceof SqlIdentifier) {
                throw GroupChecks.ungrouped(
                        fragments.textAt(node.getParserPosition()), "--by", node.getParserPosition());
            }
            return key < 0 ? null : keyColumns.get(key);
        }

        Rel groups() {
            Map<ColumnRef, AggregateCall> calls = new LinkedHashMap<>();
            results.forEach((call, result) -> calls.put(result, call));
            return new Rel.Aggregate(
                    operands.added(), keyColumns.stream().distinct().toList(), calls);
        }
    }
}
