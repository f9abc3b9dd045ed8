package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.expr.Expressions;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** Puts the conditions of one join, and those above it, as low as its type allows. */
final class JoinConditions {
    private static final Predicate<Expr> SAFE = condition -> !Failures.canFail(condition);

    private final Set<ColumnRef> left;
    private final Set<ColumnRef> right;
    private final List<Expr> own;
    private final List<Expr> above;
    private final List<Expr> toLeft = new ArrayList<>();
    private final List<Expr> toRight = new ArrayList<>();
    private final List<Set<ColumnRef>> tables = new ArrayList<>();
    private final JoinType type;

    private JoinConditions(Rel.Join join, List<Expr> conditions) {
        this.left = new HashSet<>(join.left().columns());
        this.right = new HashSet<>(join.right().columns());
        this.own = Conditions.conjuncts(join.conditions());
        this.above = new ArrayList<>(conditions);
        // A scalar subquery that is the same for all rows has one row, which matches each of them.
        boolean scalar = join.type() == JoinType.LEFT && own.isEmpty() && Rels.isOneRow(join.right());
        this.type = scalar ? JoinType.INNER : narrowed(join.type());
        own.replaceAll(condition -> plainEquality(condition, join.right()));
        if (!conditions.stream().allMatch(SAFE)) {
            addTables(join);
        }
    }

    /** The rows of a join that meet the conditions. */
    static Rel push(Rel.Join join, List<Expr> conditions, BiFunction<Rel, List<Expr>, Rel> below) {
        JoinConditions placed = new JoinConditions(join, conditions);
        placed.distribute();
        Rel joined = new Rel.Join(
                below.apply(join.left(), placed.toLeft),
                below.apply(join.right(), placed.toRight),
                placed.type,
                placed.own.stream().distinct().toList());
        return Rels.filter(joined, placed.above);
    }

    /** Decorrelation lets nulls match even where it has filtered them out, and the engine does more with a plain key. */
    private Expr plainEquality(Expr condition, Rel rightRows) {
        List<Expr> sides = Terms.argumentsOf("<=>", condition);
        return sides.stream()
                        .anyMatch(side -> side instanceof ColumnRef column
                                && right.contains(column)
                                && Rels.isNeverNull(rightRows, column))
                ? Expressions.call("=", sides)
                : condition;
    }

    /** A join need not pad rows that a condition above it drops. */
    private JoinType narrowed(JoinType written) {
        if (!written.returnsPairs()) {
            return written;
        }
        boolean keepsLeft = written.preserves(Side.LEFT) && !dropsPadded(right);
        boolean keepsRight = written.preserves(Side.RIGHT) && !dropsPadded(left);
        if (keepsLeft) {
            return keepsRight ? JoinType.FULL : JoinType.LEFT;
        }
        return keepsRight ? JoinType.RIGHT : JoinType.INNER;
    }

    private boolean dropsPadded(Set<ColumnRef> side) {
        return above.stream().anyMatch(condition -> Conditions.rejectsNulls(condition, side));
    }

    private void distribute() {
        boolean crossProduct = type == JoinType.INNER && own.isEmpty();
        // A side may lose rows early if those that match nothing do not show in the result.
        boolean dropsLeft = !type.preserves(Side.LEFT);
        boolean dropsRight = !type.preserves(Side.RIGHT);
        if (dropsLeft) {
            move(own, left, toLeft);
        }
        if (dropsRight) {
            move(own, right, toRight);
        }
        if (!type.preserves(Side.RIGHT)) {
            move(above, left, toLeft);
        }
        if (!type.preserves(Side.LEFT) && type.returnsPairs()) {
            move(above, right, toRight);
        }
        if (type == JoinType.INNER) {
            absorb(crossProduct);
        }
        List<Expr> impliedOnLeft = dropsLeft ? acrossKeys(toRight, KeyPair::right, KeyPair::left) : List.of();
        if (dropsRight) {
            toRight.addAll(acrossKeys(toLeft, KeyPair::left, KeyPair::right));
        }
        toLeft.addAll(impliedOnLeft);
    }

    private static void move(List<Expr> from, Set<ColumnRef> side, List<Expr> to) {
        to.addAll(Conditions.take(from, SAFE.and(condition -> Terms.readsOnly(condition, side))));
        from.forEach(condition -> Conditions.implied(condition, side).ifPresent(to::add));
    }

    /** Takes an inner join's keys from above it. One that can fail is taken only to spare a cross product. */
    private void absorb(boolean crossProduct) {
        Predicate<Expr> key = condition -> KeyPair.of(condition, left).isPresent();
        own.addAll(Conditions.take(above, SAFE.and(key.or(JoinConditions::isNullSafeKey))));
        if (own.stream().noneMatch(key)) {
            own.addAll(Conditions.take(above, SAFE.or(key)));
        }
        if (crossProduct) {
            // These may be all that joins two tables further down the list in FROM.
            Predicate<Expr> equality = KeyPair::couldBe;
            toLeft.addAll(Conditions.take(above, equality.and(condition -> spansJoin(condition, left))));
            toRight.addAll(Conditions.take(above, equality.and(condition -> spansJoin(condition, right))));
        }
    }

    private static boolean isNullSafeKey(Expr condition) {
        return !Terms.argumentsOf("<=>", condition).isEmpty();
    }

    /** Whether an equality lies within a side, and has columns of two of its tables. */
    private boolean spansJoin(Expr equality, Set<ColumnRef> side) {
        return Terms.readsOnly(equality, side) && tables.stream().noneMatch(table -> Terms.readsOnly(equality, table));
    }

    /** The conditions on one side's keys, as conditions on the other's. 0.0 equals -0.0, but is not the same. */
    private List<Expr> acrossKeys(List<Expr> conditions, Function<KeyPair, Expr> from, Function<KeyPair, Expr> to) {
        Map<ColumnRef, Expr> equal = new HashMap<>();
        for (Expr condition : own) {
            KeyPair.of(condition, left).ifPresent(pair -> {
                if (from.apply(pair) instanceof ColumnRef source
                        && to.apply(pair) instanceof ColumnRef target
                        && !source.type().isFloating()) {
                    equal.put(source, target);
                }
            });
        }
        return conditions.stream()
                .filter(SAFE)
                .filter(condition ->
                        Terms.reads(condition, equal.keySet()) && Terms.readsOnly(condition, equal.keySet()))
                .map(condition -> Terms.replace(condition, equal))
                .toList();
    }

    /** Adds the columns of each input of a tree of inner joins. */
    private void addTables(Rel node) {
        if (node instanceof Rel.Join join && join.type() == JoinType.INNER) {
            addTables(join.left());
            addTables(join.right());
        } else {
            tables.add(new HashSet<>(node.columns()));
        }
    }
}
