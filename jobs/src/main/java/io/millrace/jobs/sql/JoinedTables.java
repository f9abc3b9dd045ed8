package io.millrace.jobs.sql;

import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** What {@code --on} makes of two tables: the condition of the join, and the names of its columns. */
final class JoinedTables {
    private static final String SUFFIX = "_right";

    private final Scope left;
    private final Scope right;
    private final String owner;
    private final List<Scope.Entry> leftKeys = new ArrayList<>();
    private final List<Scope.Entry> rightKeys = new ArrayList<>();
    private final SqlNode condition;

    JoinedTables(Scope left, Scope right, List<Item> on) {
        this.left = left;
        this.right = right;
        this.owner = "The join of " + left.owner() + " and " + right.owner();
        SqlNode all = condition(on.get(0));
        for (Item item : on.subList(1, on.size())) {
            all = ScalarOperator.node("and", List.of(all, condition(item)), all.getParserPosition());
        }
        this.condition = all;
    }

    private SqlNode condition(Item item) {
        if (item.expression() instanceof SqlIdentifier name && name.isSimple()) {
            SqlParserPos position = name.getParserPosition();
            Scope.Entry leftKey = left.resolve(name);
            Scope.Entry rightKey = right.resolve(name);
            if (!leftKeys.contains(leftKey)) {
                leftKeys.add(leftKey);
                rightKeys.add(rightKey);
            }
            return ScalarOperator.node(
                    "=",
                    List.of(
                            leftKey.reference().apply(position),
                            rightKey.reference().apply(position)),
                    position);
        }
        // Here a name on both sides is ambiguous: "id = id" would else compare the left column with itself.
        List<Scope.Entry> both = new ArrayList<>(left.entries());
        both.addAll(right.entries());
        return TemplateQuery.condition(item, new Scope(owner, both).orElse(scope()), null);
    }

    SqlNode join(SqlNode leftRows, SqlNode rightRows, JoinType type) {
        org.apache.calcite.sql.JoinType keyword = org.apache.calcite.sql.JoinType.valueOf(type.name());
        SqlParserPos nowhere = SqlParserPos.ZERO;
        return new SqlJoin(
                nowhere,
                leftRows,
                SqlLiteral.createBoolean(false, nowhere),
                keyword.symbol(nowhere),
                rightRows,
                JoinConditionType.ON.symbol(nowhere),
                condition);
    }

    /** The shared keys, then the left's other columns, then the right's with a suffix where the left has the name. */
    Scope scope() {
        List<Scope.Entry> entries = new ArrayList<>(leftKeys);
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

    private static Set<String> names(Scope scope) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        scope.entries().forEach(entry -> names.add(entry.name()));
        return names;
    }
}
