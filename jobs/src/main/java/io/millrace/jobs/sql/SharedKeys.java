package io.millrace.jobs.sql;

import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The columns that both sides of a join have and that are to be equal, as with USING. */
final class SharedKeys {
    private final Scope left;
    private final Scope right;
    private final JoinType type;
    private final List<Scope.Entry> leftKeys = new ArrayList<>();
    private final List<Scope.Entry> rightKeys = new ArrayList<>();

    SharedKeys(Scope left, Scope right, JoinType type) {
        this.left = left;
        this.right = right;
        this.type = type;
    }

    List<SqlNode> commonNames(SqlParserPos position) {
        List<Scope.Entry> others = right.expand(SqlIdentifier.STAR);
        return left.expand(SqlIdentifier.STAR).stream()
                .map(Scope.Entry::name)
                .filter(name -> others.stream().anyMatch(other -> other.name().equalsIgnoreCase(name)))
                .<SqlNode>map(name -> new SqlIdentifier(name, position))
                .toList();
    }

    /** Adds a key, and returns its equality. */
    SqlNode add(SqlIdentifier name) {
        Scope.Entry leftKey = left.resolve(name);
        Scope.Entry rightKey = right.resolve(name);
        if (!leftKeys.contains(leftKey)) {
            leftKeys.add(leftKey);
            rightKeys.add(rightKey);
        }
        return call("=", leftKey, rightKey, name.getParserPosition());
    }

    /** The keys, the left's other columns, then the right's. Its keys are hidden, and answer only to {@code r.k}. */
    List<Scope.Entry> entries() {
        List<Scope.Entry> entries = new ArrayList<>();
        for (int key = 0; key < leftKeys.size(); key++) {
            entries.addAll(shared(leftKeys.get(key), rightKeys.get(key)));
        }
        left.entries().stream().filter(entry -> !leftKeys.contains(entry)).forEach(entries::add);
        right.entries().forEach(entry -> entries.add(rightKeys.contains(entry) ? hidden(entry) : entry));
        return entries;
    }

    /** Where the left side may be missing, the bare name takes the right's value and only {@code l.k} the left's. */
    private List<Scope.Entry> shared(Scope.Entry leftKey, Scope.Entry rightKey) {
        if (!type.preserves(Side.RIGHT)) {
            return List.of(leftKey);
        }
        Function<SqlParserPos, SqlNode> value = type == JoinType.RIGHT
                ? rightKey.reference()
                : position -> call("coalesce", leftKey, rightKey, position);
        return List.of(new Scope.Entry(leftKey.name(), null, false, value), hidden(leftKey));
    }

    private static Scope.Entry hidden(Scope.Entry key) {
        return new Scope.Entry(key.name(), key.origin(), true, key.reference());
    }

    private static SqlNode call(String function, Scope.Entry first, Scope.Entry second, SqlParserPos position) {
        return ScalarOperator.node(
                function,
                List.of(first.reference().apply(position), second.reference().apply(position)),
                position);
    }
}
