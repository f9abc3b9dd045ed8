package io.millrace.jobs.sql;

import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelShuttleImpl;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** What {@code --on} and {@code --type} make of two tables: the condition of the join, and the names of its columns. */
final class JoinedTables {
    private static final String SUFFIX = "_right";

    private final TemplateQuery query;
    private final Scope left;
    private final Scope right;
    private final JoinType type;
    private final String owner;
    private final List<Scope.Entry> leftKeys = new ArrayList<>();
    private final List<Scope.Entry> rightKeys = new ArrayList<>();
    private final SqlNode condition;

    JoinedTables(TemplateQuery query, Scope left, Scope right, JoinType type, List<Item> on) {
        this.query = query;
        this.left = left;
        this.right = right;
        this.type = type;
        this.owner = "The join of " + left.owner() + " and " + right.owner();
        SqlNode all = condition(on.get(0));
        for (Item item : on.subList(1, on.size())) {
            all = ScalarOperator.node("and", List.of(all, condition(item)), all.getParserPosition());
        }
        this.condition = all;
    }

    private SqlNode condition(Item item) {
        if (item.expression() instanceof SqlIdentifier name && name.isSimple()) {
            Scope.Entry leftKey = left.resolve(name);
            Scope.Entry rightKey = right.resolve(name);
            if (!leftKeys.contains(leftKey)) {
                leftKeys.add(leftKey);
                rightKeys.add(rightKey);
            }
            return call("=", leftKey, rightKey, name.getParserPosition());
        }
        // Here a name on both sides is ambiguous: "id = id" would else compare the left column with itself.
        List<Scope.Entry> both = new ArrayList<>(left.entries());
        both.addAll(right.entries());
        return query.condition(item, new Scope(owner, both).orElse(bothSides()), null);
    }

    private static SqlNode call(String function, Scope.Entry first, Scope.Entry second, SqlParserPos position) {
        return ScalarOperator.node(
                function,
                List.of(first.reference().apply(position), second.reference().apply(position)),
                position);
    }

    /** An inner join, since Calcite converts no semi or anti join from SQL. {@link #withType} mends that. */
    SqlNode join(SqlNode leftRows, SqlNode rightRows) {
        SqlParserPos nowhere = SqlParserPos.ZERO;
        return new SqlJoin(
                nowhere,
                leftRows,
                SqlLiteral.createBoolean(false, nowhere),
                org.apache.calcite.sql.JoinType.INNER.symbol(nowhere),
                rightRows,
                JoinConditionType.ON.symbol(nowhere),
                condition);
    }

    /** Gives the converted join its type. Nothing above it changes, because all our types are nullable. */
    RelNode withType(RelNode converted) {
        JoinRelType relType = JoinRelType.valueOf(type.name());
        return converted.accept(new RelShuttleImpl() {
            @Override
            public RelNode visit(LogicalJoin join) {
                return join.copy(
                        join.getTraitSet(), join.getCondition(), join.getLeft(), join.getRight(), relType, false);
            }
        });
    }

    /** The columns of the joined rows. */
    Scope scope() {
        return type.returnsPairs()
                ? bothSides()
                : new Scope(owner + ", which keeps only the left side,", left.entries());
    }

    /** The shared keys, then the left's other columns, then the right's with a suffix where the left has the name. */
    private Scope bothSides() {
        List<Scope.Entry> entries = new ArrayList<>();
        for (int key = 0; key < leftKeys.size(); key++) {
            entries.addAll(sharedKey(leftKeys.get(key), rightKeys.get(key)));
        }
        left.entries().stream().filter(entry -> !leftKeys.contains(entry)).forEach(entries::add);
        Set<String> leftNames = names(left);
        Set<String> taken = names(right);
        taken.addAll(leftNames);
        for (Scope.Entry entry : right.entries()) {
            String name = entry.name();
            if (leftNames.contains(name)) {
                do {
                    name += SUFFIX;
                } while (!taken.add(name));
            }
            entries.add(new Scope.Entry(name, entry.origin(), rightKeys.contains(entry), entry.reference()));
        }
        return new Scope(owner, entries);
    }

    /** Where the left side may be missing, the bare name takes the right's value and only {@code l.k} the left's. */
    private List<Scope.Entry> sharedKey(Scope.Entry leftKey, Scope.Entry rightKey) {
        if (!type.preserves(Side.RIGHT)) {
            return List.of(leftKey);
        }
        Function<SqlParserPos, SqlNode> value = type == JoinType.RIGHT
                ? rightKey.reference()
                : position -> call("coalesce", leftKey, rightKey, position);
        return List.of(
                new Scope.Entry(leftKey.name(), null, false, value),
                new Scope.Entry(leftKey.name(), leftKey.origin(), true, leftKey.reference()));
    }

    private static Set<String> names(Scope scope) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        scope.entries().forEach(entry -> names.add(entry.name()));
        return names;
    }
}
