package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.core.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Moves conditions towards the tables, as far as the type of each join allows.
 *
 * <p>Calcite's rules for this take every expression to be harmless on any row. Ours raise errors, so a condition that
 * can fail stays above whatever drops rows.
 */
final class FilterPushDown {
    private FilterPushDown() {}

    static RelNode apply(RelNode root) {
        return push(root, List.of());
    }

    /** The rows of a node that meet the conditions. */
    private static RelNode push(RelNode node, List<RexNode> conditions) {
        if (node instanceof Filter filter) {
            List<RexNode> all = new ArrayList<>(Rexes.conjuncts(filter.getCondition()));
            List<RexNode> kept = new ArrayList<>(conditions);
            all.addAll(take(kept, condition -> !Rexes.canFail(condition)));
            return filter(push(filter.getInput(), all), kept);
        }
        if (node instanceof Project project) {
            Map<Integer, Integer> sources = new HashMap<>();
            for (int column = 0; column < project.getProjects().size(); column++) {
                if (project.getProjects().get(column) instanceof RexInputRef source) {
                    sources.put(column, source.getIndex());
                }
            }
            return pushThrough(node, conditions, sources);
        }
        if (node instanceof Aggregate aggregate) {
            Map<Integer, Integer> sources = new HashMap<>();
            for (int key = 0; key < aggregate.getGroupCount(); key++) {
                if (!isFloating(node.getRowType().getFieldList().get(key).getType())) {
                    sources.put(key, aggregate.getGroupSet().nth(key));
                }
            }
            return pushThrough(node, conditions, sources);
        }
        return node instanceof Join join ? pushIntoJoin(join, conditions) : filter(node, conditions);
    }

    /** Pushes the conditions that read only columns which the node copies from its input. */
    private static RelNode pushThrough(RelNode node, List<RexNode> conditions, Map<Integer, Integer> sources) {
        List<RexNode> kept = new ArrayList<>(conditions);
        List<RexNode> pushed = remap(take(kept, condition -> isMovable(condition, sources)), sources);
        return filter(node.copy(node.getTraitSet(), List.of(push(node.getInput(0), pushed))), kept);
    }

    private static RelNode pushIntoJoin(Join join, List<RexNode> conditions) {
        int leftWidth = join.getLeft().getRowType().getFieldCount();
        List<RexNode> extras = new ArrayList<>(Rexes.conjuncts(join.getCondition()));
        List<RexNode> keys =
                take(extras, condition -> KeyPair.of(condition, leftWidth).isPresent());
        if (keys.isEmpty()) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    Rexes.position(join.getCondition()),
                    "--on needs an equality between the two sides, such as l.id = r.id, that is not inside an OR.");
        }
        Predicate<RexNode> onLeft = condition -> Rexes.columns(condition).length() <= leftWidth;
        Predicate<RexNode> onRight =
                condition -> !Rexes.columns(condition).intersects(ImmutableBitSet.range(leftWidth));
        Predicate<RexNode> safe = condition -> !Rexes.canFail(condition);
        JoinRelType type = join.getJoinType();
        Predicate<RexNode> dropsPadding = safe.and(FilterPushDown::rejectsNulls);
        if (type.generatesNullsOnRight() && conditions.stream().anyMatch(onRight.and(dropsPadding))) {
            type = type.cancelNullsOnRight();
        }
        if (type.generatesNullsOnLeft() && conditions.stream().anyMatch(onLeft.and(dropsPadding))) {
            type = type.cancelNullsOnLeft();
        }
        // A side may lose rows early if those that match nothing do not show in the result.
        boolean dropsLeft = !type.generatesNullsOnRight() && type != JoinRelType.ANTI;
        boolean dropsRight = !type.generatesNullsOnLeft();

        List<RexNode> above = new ArrayList<>(conditions);
        List<RexNode> toLeft = new ArrayList<>();
        List<RexNode> toRight = new ArrayList<>();
        if (dropsLeft) {
            toLeft.addAll(take(extras, onLeft.and(safe)));
        }
        if (dropsRight) {
            toRight.addAll(take(extras, onRight.and(safe)));
        }
        if (!type.generatesNullsOnLeft()) {
            toLeft.addAll(take(above, onLeft.and(safe)));
        }
        if (!type.generatesNullsOnRight() && type.projectsRight()) {
            toRight.addAll(take(above, onRight.and(safe)));
        }
        List<RexNode> impliedOnLeft =
                dropsLeft ? implied(toRight, equalColumns(keys, leftWidth, KeyPair::right, KeyPair::left)) : List.of();
        if (dropsRight) {
            toRight.addAll(implied(toLeft, equalColumns(keys, leftWidth, KeyPair::left, KeyPair::right)));
        }
        toLeft.addAll(impliedOnLeft);
        toRight.replaceAll(condition -> Rexes.remap(condition, column -> column - leftWidth));

        RelNode joined = join.copy(
                join.getTraitSet(),
                and(join, Stream.concat(keys.stream(), extras.stream()).toList()),
                push(join.getLeft(), toLeft),
                push(join.getRight(), toRight),
                type,
                false);
        return filter(joined, above);
    }

    /** Whether a condition drops the rows in which an outer join has put nulls in all the columns that it reads. */
    private static boolean rejectsNulls(RexNode condition) {
        return Rexes.lower(condition, column -> new Expr.Literal(null, Types.fromCalcite(column.getType())))
                        instanceof Expr.Literal result
                && !Boolean.TRUE.equals(result.value());
    }

    /** Maps each key column of one side to a column of the other that holds the very same value in a joined row. */
    private static Map<Integer, Integer> equalColumns(
            List<RexNode> keys, int leftWidth, Function<KeyPair, RexNode> from, Function<KeyPair, RexNode> to) {
        Map<Integer, Integer> equal = new HashMap<>();
        for (RexNode key : keys) {
            KeyPair pair = KeyPair.of(key, leftWidth).orElseThrow();
            if (from.apply(pair) instanceof RexInputRef source
                    && to.apply(pair) instanceof RexInputRef target
                    && source.getType().equals(target.getType())
                    && !isFloating(source.getType())) {
                equal.put(source.getIndex(), target.getIndex());
            }
        }
        return equal;
    }

    private static List<RexNode> implied(List<RexNode> conditions, Map<Integer, Integer> equalColumns) {
        return remap(take(new ArrayList<>(conditions), condition -> isMovable(condition, equalColumns)), equalColumns);
    }

    /** 0.0 and -0.0 are equal as keys, yet a condition can tell them apart. */
    private static boolean isFloating(RelDataType type) {
        return Types.fromCalcite(type).isFloating();
    }

    /** A constant does not move: below an aggregate without keys, it would not drop the one row. */
    private static boolean isMovable(RexNode condition, Map<Integer, Integer> places) {
        ImmutableBitSet columns = Rexes.columns(condition);
        return !columns.isEmpty() && places.keySet().containsAll(columns.asList()) && !Rexes.canFail(condition);
    }

    private static List<RexNode> remap(List<RexNode> conditions, Map<Integer, Integer> places) {
        return conditions.stream()
                .map(condition -> Rexes.remap(condition, column -> requireNonNull(places.get(column))))
                .toList();
    }

    /** Removes the conditions that pass a test, and returns them. */
    private static List<RexNode> take(List<RexNode> conditions, Predicate<RexNode> test) {
        List<RexNode> taken = conditions.stream().filter(test).toList();
        conditions.removeAll(taken);
        return taken;
    }

    private static RelNode filter(RelNode input, List<RexNode> conditions) {
        return conditions.isEmpty() ? input : LogicalFilter.create(input, and(input, conditions));
    }

    private static RexNode and(RelNode context, List<RexNode> conditions) {
        ScalarOperator and = ScalarOperator.named("and");
        return conditions.stream()
                .distinct()
                .reduce((first, second) ->
                        context.getCluster().getRexBuilder().makeCall(first.getType(), and, List.of(first, second)))
                .orElseThrow();
    }
}
