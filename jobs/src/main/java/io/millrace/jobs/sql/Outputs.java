package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The columns of a result as they are listed, each with a name of its own. */
final class Outputs {
    private record Output(String name, Scope.@Nullable Origin origin, SqlNode expression) {}

    private final List<Output> outputs = new ArrayList<>();
    private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final TemplateQuery query;

    Outputs(TemplateQuery query) {
        this.query = query;
    }

    /** These columns, then others that no clause can name. */
    Outputs withHidden(List<SqlNode> expressions) {
        Outputs all = new Outputs(query);
        all.outputs.addAll(outputs);
        expressions.forEach(expression -> all.outputs.add(new Output("", null, expression)));
        return all;
    }

    /** Adds what an item of a list stands for. The scopes are those of a {@link Binder}. */
    void add(Item item, Scope scope, @Nullable Scope aggregated) {
        SqlParserPos position = item.expression().getParserPosition();
        if (item.alias() == null && item.expression() instanceof SqlIdentifier name) {
            if (name.isStar()) {
                addAll(name, scope);
            } else {
                add(scope.resolve(name), position);
            }
            return;
        }
        SqlNode bound = query.bind(item, scope, aggregated);
        add(new Output(item.alias() == null ? item.text() : item.alias(), null, bound), position);
    }

    void addAll(SqlIdentifier star, Scope scope) {
        for (Scope.Entry entry : scope.expand(star)) {
            add(entry, star.getParserPosition());
        }
    }

    private void add(Scope.Entry entry, SqlParserPos position) {
        add(new Output(entry.name(), entry.origin(), entry.reference().apply(position)), position);
    }

    private void add(Output output, SqlParserPos position) {
        if (!taken.add(output.name)) {
            throw new Problem(
                    ErrorCode.AMBIGUOUS_COLUMN,
                    position,
                    "The result would have two columns named \"" + output.name
                            + "\". Leave one out, or rename it with AS.");
        }
        outputs.add(output);
    }

    List<String> names() {
        return outputs.stream().map(Output::name).toList();
    }

    List<SqlNode> expressions() {
        return outputs.stream().map(Output::expression).toList();
    }

    SqlNodeList selectList() {
        SqlNodeList list = new SqlNodeList(SqlParserPos.ZERO);
        for (Output output : outputs) {
            list.add(TemplateQuery.alias(output.expression, ColumnNames.numbered(list.size(), output.name)));
        }
        return list;
    }

    /** The names so far, each standing for its expression within the same query. */
    Scope scope(String owner) {
        return scope(owner, (column, position) -> outputs.get(column).expression);
    }

    /** The names as the columns of a subquery with this alias. */
    Scope resultScope(String alias) {
        return scope(
                "The result of --by and --agg",
                (column, position) -> new SqlIdentifier(
                        List.of(alias, ColumnNames.numbered(column, outputs.get(column).name)), position));
    }

    private Scope scope(String owner, BiFunction<Integer, SqlParserPos, SqlNode> reference) {
        List<Scope.Entry> entries = new ArrayList<>();
        for (Output output : outputs) {
            int column = entries.size();
            entries.add(
                    new Scope.Entry(output.name, output.origin, false, position -> reference.apply(column, position)));
        }
        return new Scope(owner, entries);
    }
}
