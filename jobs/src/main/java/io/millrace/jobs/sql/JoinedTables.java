package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.core.ErrorCode;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** What {@code --on} and {@code --type} make of two tables: the condition of the join, and the names of its columns. */
final class JoinedTables {
    private static final String SUFFIX = "_right";

    private final TemplateQuery query;
    private final Scope left;
    private final Scope right;
    private final JoinType type;
    private final String owner;
    private final SharedKeys keys;
    private final SqlNode condition;

    JoinedTables(TemplateQuery query, Scope left, Scope right, JoinType type, List<Item> on) {
        this.query = query;
        this.left = left;
        this.right = right;
        this.type = type;
        this.owner = "The join of " + left.owner() + " and " + right.owner();
        this.keys = new SharedKeys(left, right, type);
        SqlNode all = condition(on.get(0));
        for (Item item : on.subList(1, on.size())) {
            all = ScalarOperator.node("and", List.of(all, condition(item)), all.getParserPosition());
        }
        this.condition = all;
    }

    private SqlNode condition(Item item) {
        if (item.expression() instanceof SqlIdentifier name && name.isSimple()) {
            return keys.add(name);
        }
        // Here a name on both sides is ambiguous: "id = id" would else compare the left column with itself.
        List<Scope.Entry> both = new ArrayList<>(left.entries());
        both.addAll(right.entries());
        return query.condition(item, new Scope(owner, both).orElse(bothSides()), null);
    }

    TemplateRows join(TemplateRows leftRows, TemplateRows rightRows) {
        TemplateRows joined = leftRows.join(rightRows, type, condition);
        requireKey((Rel.Join) joined.written());
        return joined;
    }

    /** Refuses a join that would compare all pairs of rows, which in a template is far more often a mistake than not. */
    private void requireKey(Rel.Join join) {
        Set<Expr.ColumnRef> leftColumns = new HashSet<>(join.left().columns());
        if (join.conditions().stream()
                .noneMatch(part -> KeyPair.of(part, leftColumns).isPresent())) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    condition.getParserPosition(),
                    "--on needs an equality between the two sides, such as l.id = r.id, that is not inside an OR.");
        }
    }

    /** The columns of the joined rows. */
    Scope scope() {
        return type.returnsPairs()
                ? bothSides()
                : new Scope(owner + ", which keeps only the left side,", left.entries());
    }

    /** The shared keys, then the left's other columns, then the right's with a suffix where the left has the name. */
    private Scope bothSides() {
        List<Scope.Entry> all = keys.entries();
        int firstRight = all.size() - right.entries().size();
        List<Scope.Entry> entries = new ArrayList<>(all.subList(0, firstRight));
        Set<String> leftNames = names(left);
        Set<String> taken = names(right);
        taken.addAll(leftNames);
        for (Scope.Entry entry : all.subList(firstRight, all.size())) {
            String name = entry.name();
            if (leftNames.contains(name)) {
                do {
                    name += SUFFIX;
                } while (!taken.add(name));
            }
            entries.add(new Scope.Entry(name, entry.origin(), entry.hidden(), entry.reference()));
        }
        return new Scope(owner, entries);
    }

    private static Set<String> names(Scope scope) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        scope.entries().forEach(entry -> names.add(entry.name()));
        return names;
    }
}
