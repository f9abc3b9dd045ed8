package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A runtime filter on its way down a plan: rows whose key is not in it will find no partner in a join further up.
 *
 * <p>It passes only through operators that keep different keys apart, and every place that applies it gives a key the
 * same verdict. So the rows of a key are all there or all gone, and no group is ever computed from some of its rows.
 *
 * @param columns where the key is in the node that it has reached
 * @param pays whether something dearer than the filter lies between here and the join. If not, it only skips data
 */
record Pruning(KeyFilter filter, List<Integer> columns, boolean pays) {
    /** Those that can be followed into one of the node's inputs. */
    static List<Pruning> into(PlanNode node, int input, List<Pruning> prunings) {
        return prunings.stream()
                .flatMap(pruning -> pruning.into(node, input).stream())
                .toList();
    }

    static List<Pruning> paying(List<Pruning> prunings) {
        return prunings.stream()
                .map(pruning -> new Pruning(pruning.filter, pruning.columns, true))
                .toList();
    }

    static double passingShare(List<Pruning> prunings) {
        return prunings.stream()
                .mapToDouble(pruning -> pruning.filter.passingShare())
                .min()
                .orElse(1);
    }

    boolean endsAt(PlanNode node) {
        return IntStream.range(0, Plans.inputs(node).size())
                .allMatch(input -> into(node, input).isEmpty());
    }

    /** A condition that every key of the filter meets, for a reader to skip by. */
    Optional<Expr> bounds(Schema schema) throws IOException {
        return filter.bounds(Exprs.column(schema, columns.get(0)));
    }

    Flow applyTo(Flow flow, Schema schema) throws IOException {
        return pays ? filter.prune(flow, schema, columns) : flow;
    }

    private Optional<Pruning> into(PlanNode node, int input) {
        if (node instanceof PlanNode.Join join) {
            return into(join, input == 0 ? Side.LEFT : Side.RIGHT);
        }
        if (node instanceof PlanNode.Window window) {
            return window.partition().containsAll(columns) ? moved(columns, true) : Optional.empty();
        }
        if (node instanceof PlanNode.Filter filter) {
            return filter.input() instanceof PlanNode.Read
                            || (filter.input() instanceof PlanNode.Window && endsAt(filter.input()))
                    ? Optional.empty()
                    : Optional.of(this);
        }
        boolean isGroup = node instanceof PlanNode.Aggregate;
        return isGroup || node instanceof PlanNode.Project || node instanceof PlanNode.Union
                ? moved(passed(node, input), pays || isGroup)
                : Optional.empty();
    }

    /** A side that may be padded with nulls can only be pruned along with the other, by their common key. */
    private Optional<Pruning> into(PlanNode.Join join, Side side) {
        boolean mustApply = pays || join.type() != JoinType.INNER;
        Optional<Pruning> own =
                join.type().preserves(side.other()) ? Optional.empty() : moved(passed(join, side.ordinal()), mustApply);
        if (own.isPresent() || join.type().preserves(side)) {
            return own;
        }
        List<Integer> keys = side.of(join.leftKeys(), join.rightKeys());
        List<Integer> otherKeys = side.other().of(join.leftKeys(), join.rightKeys());
        List<Integer> ofOther = passed(join, side.other().ordinal());
        return otherKeys.containsAll(ofOther)
                ? moved(
                        ofOther.stream()
                                .map(column -> keys.get(otherKeys.indexOf(column)))
                                .toList(),
                        mustApply)
                : Optional.empty();
    }

    private List<Integer> passed(PlanNode node, int input) {
        return columns.stream()
                .map(column -> Plans.passedColumn(node, input, column))
                .toList();
    }

    private Optional<Pruning> moved(List<Integer> newColumns, boolean newPays) {
        return newColumns.contains(Plans.NONE)
                ? Optional.empty()
                : Optional.of(new Pruning(filter, newColumns, newPays));
    }
}
