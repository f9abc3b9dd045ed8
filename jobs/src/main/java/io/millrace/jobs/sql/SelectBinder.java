package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Binds the clauses of one SELECT, given its FROM. */
final class SelectBinder {
    private final Statement statement;
    private final FromBinder.Source from;
    private final Scope input;
    private final Outputs outputs = Outputs.withRepeatedNames();
    private QueryExpressions expressions;

    SelectBinder(QueryBinder queries, FromBinder.Source from) {
        this.statement = queries.statement();
        this.from = from;
        this.input = from.scope();
        this.expressions = new QueryExpressions(queries, input);
    }

    /** As {@code SELECT *}. */
    Named bindAll(@Nullable SqlOrderBy order) {
        outputs.addAll(SqlIdentifier.STAR, input);
        return finish(SqlNodes.select(outputs.selectList(), from.rows(), null), orderKeys(order), order);
    }

    Named bind(SqlSelect written, @Nullable SqlOrderBy order) {
        expressions = expressions.withWindows(written.getWindowList());
        // The scope of the results grows with the list, so an item may name the aliases before it.
        Scope results = outputs.scope(input.owner());
        for (Item item : statement.parser().items(written)) {
            outputs.add(item, expressions.binder(input.orElse(results)));
        }
        if (outputs.names().isEmpty()) {
            throw new Problem(ErrorCode.SYNTAX_ERROR, written.getParserPosition(), "* needs a FROM that has columns.");
        }
        SqlNode where = written.getWhere() == null ? null : expressions.binder().condition(written.getWhere());
        SqlSelect select = SqlNodes.select(outputs.selectList(), from.rows(), where);
        if (written.getGroup() != null) {
            select.setGroupBy(new GroupByBinder(statement, outputs, expressions.binderOfRows(input.orElse(results)))
                    .bind(written.getGroup()));
        }
        if (written.getHaving() != null) {
            select.setHaving(expressions
                    .binder(groupKeys(select).orElse(results).orElse(input))
                    .condition(written.getHaving()));
        }
        List<SqlNode> keys = orderKeys(order);
        SqlNode qualify = written.getQualify() == null
                ? null
                : expressions.binder(input.orElse(results)).condition(written.getQualify());
        GroupChecks.check(select, Rels.concat(keys, Stream.ofNullable(qualify).toList()), input);
        if (qualify != null) {
            keys = qualify(select, qualify, keys);
        }
        if (written.isDistinct()) {
            select.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(SqlParserPos.ZERO)));
        }
        return finish(select, keys, order);
    }

    /** In HAVING, a column that is a key comes before an alias of the same name. */
    private Scope groupKeys(SqlSelect select) {
        List<SqlNode> keys = GroupByBinder.keys(select.getGroup());
        return new Scope(
                input.owner(),
                input.entries().stream()
                        .filter(entry -> !entry.hidden()
                                && SqlNodes.indexOf(entry.reference().apply(SqlParserPos.ZERO), keys) >= 0)
                        .toList());
    }

    /** The value of each key of ORDER BY. A name is a result's before it is an input's, and a number is a result's place. */
    private List<SqlNode> orderKeys(@Nullable SqlOrderBy order) {
        Binder binder = expressions.binder(outputs.scope(input.owner()).orElse(input));
        List<SqlNode> keys = new ArrayList<>();
        for (SqlNode key : order == null ? SqlNodeList.EMPTY : order.orderList) {
            SqlNode value = Direction.valueOf(key);
            keys.add(outputs.atPlace(statement.liftedAt(value), value.getParserPosition())
                    .orElseGet(() -> binder.bind(value)));
        }
        return keys;
    }

    /** Makes the query a filter over itself. Returns the keys of the order in those terms. */
    private List<SqlNode> qualify(SqlSelect select, SqlNode condition, List<SqlNode> keys) {
        Outputs all = outputs.withHidden(Rels.concat(keys, List.of(condition)));
        SqlSelect inner = SqlNodes.select(all.selectList(), select.getFrom(), select.getWhere());
        inner.setGroupBy(select.getGroup());
        inner.setHaving(select.getHaving());
        Named named = new Named(inner, all.names());
        String alias = statement.newAlias();
        List<SqlNode> columns = named.scope("", alias).entries().stream()
                .map(entry -> entry.reference().apply(SqlParserPos.ZERO))
                .toList();
        List<SqlNode> outerKeys = keys.stream()
                .map(key -> columns.get(SqlNodes.indexOf(key, all.expressions())))
                .toList();
        outputs.replaceExpressions(columns);
        select.setSelectList(outputs.selectList());
        select.setFrom(named.as(alias));
        select.setWhere(Util.last(columns));
        select.setGroupBy(null);
        select.setHaving(null);
        return outerKeys;
    }

    private Named finish(SqlSelect select, List<SqlNode> keys, @Nullable SqlOrderBy order) {
        if (order != null) {
            SqlNodeList list = new SqlNodeList(SqlParserPos.ZERO);
            for (SqlNode key : keys) {
                int place = SqlNodes.indexOf(key, outputs.expressions());
                SqlNode written = order.orderList.get(list.size());
                if (place < 0 && select.isDistinct() && SqlNodes.any(key, SqlNodes::isAggregate)) {
                    throw new Problem(
                            ErrorCode.UNKNOWN_COLUMN,
                            written.getParserPosition(),
                            "With DISTINCT, order by selected columns.");
                }
                list.add(Direction.of(written).apply(place < 0 ? key : number(place + 1)));
            }
            select.setOrderBy(list.isEmpty() ? null : list);
            select.setOffset(count(order.offset));
            select.setFetch(count(order.fetch));
        }
        return new Named(select, outputs.names());
    }

    private @Nullable SqlNode count(@Nullable SqlNode written) {
        return written == null ? null : number(expressions.binder().count(written));
    }

    private static SqlNode number(long value) {
        return SqlLiteral.createExactNumeric(Long.toString(value), SqlParserPos.ZERO);
    }
}
