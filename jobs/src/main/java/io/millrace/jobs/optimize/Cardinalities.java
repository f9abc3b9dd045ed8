package io.millrace.jobs.optimize;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.skewjoin.JoinType;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Estimates how many rows a plan gives, and how many different values its columns have. A wrong estimate costs time,
 * never rows. Threads may share it.
 */
public final class Cardinalities {
    /** The share of the rows that a condition is taken to keep where no sample can tell. */
    private static final double GUESSED_SHARE = 0.3;

    private final TableSamples samples;
    private final IdentityHashMap<PlanNode, Double> rowsOfNode = new IdentityHashMap<>();
    private final IdentityHashMap<PlanNode, Map<Integer, Double>> distinctOfNode = new IdentityHashMap<>();

    public Cardinalities(Configuration conf) {
        samples = new TableSamples(conf);
    }

    /** At least 1. */
    public synchronized double rows(PlanNode node) {
        Double rows = rowsOfNode.get(node);
        if (rows == null) {
            rows = Math.max(1, Math.min(1e30, estimateRows(node)));
            rowsOfNode.put(node, rows);
        }
        return rows;
    }

    /** The different combinations of these columns' values. */
    public synchronized double distinct(PlanNode node, List<Integer> columns) {
        double combinations = 1;
        for (int column : new TreeSet<>(columns)) {
            combinations *= distinct(node, column);
        }
        return Math.min(combinations, rows(node));
    }

    /** The different values in the tables that a column comes from, which takes no other sample. Infinite if it is computed. */
    public synchronized double distinctInTables(PlanNode node, int column) {
        if (node instanceof PlanNode.Read read) {
            return Math.max(1, samples.distinct(read, column));
        }
        List<PlanNode> inputs = Plans.inputs(node);
        double distinct = 0;
        for (int input = 0; input < inputs.size(); input++) {
            int passed = Plans.passedColumn(node, input, column);
            distinct += passed == Plans.NONE ? 0 : distinctInTables(inputs.get(input), passed);
        }
        return distinct == 0 ? Double.POSITIVE_INFINITY : distinct;
    }

    private double estimateRows(PlanNode node) {
        if (node instanceof PlanNode.Read read) {
            return samples.rows(read);
        }
        if (node instanceof PlanNode.Values values) {
            return values.rows().size();
        }
        if (node instanceof PlanNode.Join join) {
            return joined(join);
        }
        if (node instanceof PlanNode.Aggregate group) {
            return group.keys().isEmpty() ? 1 : distinct(group.input(), group.keys());
        }
        double input = Plans.inputs(node).stream().mapToDouble(this::rows).sum();
        if (node instanceof PlanNode.Filter filter) {
            return input * keptShare(filter.input(), filter.condition());
        }
        if (node instanceof PlanNode.Sort sort && sort.limit().isPresent()) {
            return Math.min(input, sort.limit().getAsLong() * distinct(sort.input(), sort.per()));
        }
        return node instanceof PlanNode.Expand expand
                ? input * expand.projections().size()
                : input;
    }

    private double keptShare(PlanNode input, Expr condition) {
        if (input instanceof PlanNode.Read read) {
            return samples.keptShare(read, condition).orElse(GUESSED_SHARE);
        }
        if (input instanceof PlanNode.Project project) {
            return keptShare(
                    project.input(),
                    Exprs.substitute(condition, column -> project.expressions().get(column.index())));
        }
        return input instanceof PlanNode.Filter filter ? keptShare(filter.input(), condition) : guessedShare(condition);
    }

    private static double guessedShare(@Nullable Expr condition) {
        return Exprs.conjuncts(condition).stream().allMatch(part -> Exprs.isCall(part, "<>", "is_not_null"))
                ? 1
                : GUESSED_SHARE;
    }

    /** In each column of the key, the side with fewer values is taken to have only values of the other. */
    private double joined(PlanNode.Join join) {
        double left = rows(join.left());
        double right = rows(join.right());
        double leftKeys = distinct(join.left(), join.leftKeys());
        double rightKeys = distinct(join.right(), join.rightKeys());
        double matched = left * guessedShare(join.condition());
        double rightMatched = right * guessedShare(join.condition());
        for (int key = 0; key < join.leftKeys().size(); key++) {
            double ratio = distinct(join.right(), join.rightKeys().get(key))
                    / distinct(join.left(), join.leftKeys().get(key));
            matched *= Math.min(1, ratio);
            rightMatched *= Math.min(1, 1 / ratio);
        }
        double pairs = rightKeys < leftKeys ? matched * right / rightKeys : rightMatched * left / leftKeys;
        return switch (join.type()) {
            case INNER -> pairs;
            case LEFT -> Math.max(pairs, left);
            case RIGHT -> Math.max(pairs, right);
            case FULL -> Math.max(pairs, left + right);
            case SEMI -> matched;
            case ANTI -> Math.max(left - matched, left * GUESSED_SHARE);
        };
    }

    private double distinct(PlanNode node, int column) {
        Map<Integer, Double> known = distinctOfNode.computeIfAbsent(node, unknown -> new HashMap<>());
        Double distinct = known.get(column);
        if (distinct == null) {
            distinct = Math.max(1, Math.min(rows(node), estimateDistinct(node, column)));
            known.put(column, distinct);
        }
        return distinct;
    }

    private double estimateDistinct(PlanNode node, int column) {
        if (node instanceof PlanNode.Read read) {
            return samples.distinct(read, column);
        }
        if (node instanceof PlanNode.Project project) {
            return distinct(project.input(), project.expressions().get(column));
        }
        if (node instanceof PlanNode.Expand expand) {
            return expand.projections().stream()
                    .map(projection -> projection.get(column))
                    .distinct()
                    .mapToDouble(expression -> distinct(expand.input(), expression))
                    .sum();
        }
        List<PlanNode> inputs = Plans.inputs(node);
        double distinct = 0;
        for (int input = 0; input < inputs.size(); input++) {
            int passed = Plans.passedColumn(node, input, column);
            if (passed != Plans.NONE) {
                distinct = Math.max(
                        distinct, Math.min(distinct(inputs.get(input), passed), ofPartner(node, input, passed)));
            }
        }
        return distinct == 0 ? rows(node) : distinct;
    }

    /** A key keeps no more values than the other side of its join has. */
    private double ofPartner(PlanNode node, int input, int column) {
        if (node instanceof PlanNode.Join join && (join.type() == JoinType.INNER || join.type() == JoinType.SEMI)) {
            int key = (input == 0 ? join.leftKeys() : join.rightKeys()).indexOf(column);
            if (key >= 0) {
                return input == 0
                        ? distinct(join.right(), join.rightKeys().get(key))
                        : distinct(join.left(), join.leftKeys().get(key));
            }
        }
        return Double.MAX_VALUE;
    }

    private double distinct(PlanNode input, Expr expression) {
        return expression.type().equals(DataType.BOOLEAN)
                ? 2
                : distinct(input, List.copyOf(Exprs.used(List.of(expression))));
    }
}
