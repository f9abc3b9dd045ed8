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
        SqlNode bound = new Binder(item.lifted(), scope, aggregated).bind(item.expression());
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
            list.add(TemplateQuery.alias(output.expression, columnName(output)));
        }
        return list;
    }

    /** The names so far, each standing for its expression within the same query. */
    Scope scope(String owner) {
        return scope(owner, (output, position) -> output.expression);
    }

    /** The names as the columns of a subquery with this alias. */
    Scope resultScope(String alias) {
        return scope(
                "The result of --by and --agg",
                (output, position) -> new SqlIdentifier(List.of(alias, columnName(output)), position));
    }

    private Scope scope(String owner, BiFunction<Output, SqlParserPos, SqlNode> reference) {
        return new Scope(
                owner,
                outputs.stream()
                        .map(output -> new Scope.Entry(
                                output.name, output.origin, false, position -> reference.apply(output, position)))
                        .toList());
    }

    /** Calcite reads an empty name as a star. */
    private String columnName(Output output) {
        String name = output.name;
        while (name.isEmpty() || (output.name.isEmpty() && taken.contains(name))) {
            name += "_";
        }
        return name;
    }
}
