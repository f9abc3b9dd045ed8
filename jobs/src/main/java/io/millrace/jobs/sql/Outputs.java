package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The columns of a result as they are listed. */
final class Outputs {
    private final List<Scope.Entry> outputs = new ArrayList<>();

    /** Null where names may repeat. */
    private final @Nullable Set<String> taken;

    private Outputs(@Nullable Set<String> taken) {
        this.taken = taken;
    }

    static Outputs withUniqueNames() {
        return new Outputs(new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
    }

    static Outputs withRepeatedNames() {
        return new Outputs(null);
    }

    /** These columns, then others that no clause can name. */
    Outputs withHidden(List<SqlNode> expressions) {
        Outputs all = withRepeatedNames();
        all.outputs.addAll(outputs);
        expressions.forEach(expression -> all.add("", null, expression, SqlParserPos.ZERO));
        return all;
    }

    /** Adds what an item of a list stands for. */
    void add(Item item, Binder binder) {
        SqlParserPos position = item.expression().getParserPosition();
        if (item.alias() == null && item.expression() instanceof SqlIdentifier name) {
            if (name.isStar()) {
                addAll(name, binder.scope());
                return;
            }
            if (binder.scope().has(name)) {
                add(binder.scope().resolve(name), position);
                return;
            }
        }
        add(item.alias() == null ? item.text() : item.alias(), null, binder.bind(item.expression()), position);
    }

    void addAll(SqlIdentifier star, Scope scope) {
        for (Scope.Entry entry : scope.expand(star)) {
            add(entry, star.getParserPosition());
        }
    }

    private void add(Scope.Entry entry, SqlParserPos position) {
        add(entry.name(), entry.origin(), entry.reference().apply(position), position);
    }

    private void add(String name, Scope.@Nullable Origin origin, SqlNode expression, SqlParserPos position) {
        if (taken != null && !taken.add(name)) {
            throw new Problem(
                    ErrorCode.AMBIGUOUS_COLUMN,
                    position,
                    "The result would have two columns named \"" + name + "\". Leave one out, or rename it with AS.");
        }
        outputs.add(new Scope.Entry(name, origin, false, unused -> expression));
    }

    /** Lets each column stand for the expression in the same place of another list. */
    void replaceExpressions(List<SqlNode> expressions) {
        Iterator<SqlNode> each = expressions.iterator();
        outputs.replaceAll(output -> {
            SqlNode expression = each.next();
            return new Scope.Entry(output.name(), output.origin(), false, unused -> expression);
        });
    }

    List<String> names() {
        return outputs.stream().map(Scope.Entry::name).toList();
    }

    List<SqlNode> expressions() {
        return outputs.stream()
                .map(output -> output.reference().apply(SqlParserPos.ZERO))
                .toList();
    }

    /** The column that a key of GROUP BY or ORDER BY stands for, if the key is an integer. */
    Optional<SqlNode> atPlace(@Nullable Lifted key, SqlParserPos position) {
        if (!(key instanceof Lifted.Value value && value.literal().value() instanceof Long place)) {
            return Optional.empty();
        }
        if (place < 1 || place > outputs.size()) {
            throw new Problem(
                    ErrorCode.UNKNOWN_COLUMN,
                    position,
                    "The result has no column " + place + ". Give a place from 1 to " + outputs.size() + ".");
        }
        return Optional.of(expressions().get(place.intValue() - 1));
    }

    SqlNodeList selectList() {
        SqlNodeList list = new SqlNodeList(SqlParserPos.ZERO);
        for (Scope.Entry output : outputs) {
            list.add(SqlNodes.alias(
                    output.reference().apply(SqlParserPos.ZERO), ColumnNames.numbered(list.size(), output.name())));
        }
        return list;
    }

    /** The names, each standing for its expression within the same query. It grows with the list. */
    Scope scope(String owner) {
        return new Scope(owner, outputs);
    }

    /** The names as the columns of a subquery with this alias. */
    Scope resultScope(String alias) {
        Scope columns = Scope.numbered("The result of --by and --agg", alias, names());
        List<Scope.Entry> entries = new ArrayList<>();
        for (Scope.Entry output : outputs) {
            entries.add(new Scope.Entry(
                    output.name(),
                    output.origin(),
                    false,
                    columns.entries().get(entries.size()).reference()));
        }
        return new Scope(columns.owner(), entries);
    }
}
