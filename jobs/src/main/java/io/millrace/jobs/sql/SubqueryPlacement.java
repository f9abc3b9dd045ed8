package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import io.millrace.core.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.ConditionalCorrelate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/** Moves subqueries and their conditions to where removing them makes good joins. */
final class SubqueryPlacement {
    private SubqueryPlacement() {}

    /**
     * Puts the conditions that need no subquery below those that do. Decorrelation may read the outer rows a second
     * time, and without these conditions those can be a cross product.
     */
    static RelNode layered(RelNode node) {
        RexBuilder rex = node.getCluster().getRexBuilder();
        if (node instanceof Join join && RexUtil.SubQueryFinder.containsSubQuery(join)) {
            if (join.getJoinType() != JoinRelType.INNER) {
                return belowOuterJoin(join);
            }
            RelNode product = LogicalJoin.create(
                    join.getLeft(), join.getRight(), List.of(), rex.makeLiteral(true), Set.of(), JoinRelType.INNER);
            return layered(
                    LogicalFilter.create(product, join.getCondition(), ImmutableSet.copyOf(join.getVariablesSet())));
        }
        if (!(node instanceof Filter filter && RexUtil.SubQueryFinder.containsSubQuery(filter))) {
            return node;
        }
        Map<Boolean, List<RexNode>> later = RelOptUtil.conjunctions(filter.getCondition()).stream()
                .collect(Collectors.partitioningBy(
                        part -> RexUtil.SubQueryFinder.find(part) != null || RexUtil.containsCorrelation(part)));
        return filter.copy(
                filter.getTraitSet(),
                filter(filter.getInput(), requireNonNull(later.get(false))),
                RexUtil.composeConjunction(rex, requireNonNull(later.get(true))));
    }

    /** Computes the first subquery of a join's condition as a column of the side that it reads. */
    private static RelNode belowOuterJoin(Join join) {
        RexSubQuery query = requireNonNull(RexUtil.SubQueryFinder.find(join.getCondition()));
        int width = join.getLeft().getRowType().getFieldCount();
        ImmutableBitSet read = RelOptUtil.InputFinder.bits(query.getOperands(), null);
        boolean onLeft = read.length() <= width;
        if (!join.getVariablesSet().isEmpty() || (!onLeft && read.nextSetBit(0) < width)) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    Rexes.position(join.getCondition()),
                    "Only in an inner join may a subquery in ON be correlated, or read both sides. Move it into a subquery in FROM.");
        }
        RelBuilder builder = Subqueries.BUILDERS.create(join.getCluster(), null);
        int place = onLeft ? width : join.getRowType().getFieldCount();
        RexNode condition = RexUtil.shift(join.getCondition(), place, 1).accept(new RexShuttle() {
            @Override
            public RexNode visitSubQuery(RexSubQuery other) {
                return other.equals(query) ? new RexInputRef(place, query.getType()) : super.visitSubQuery(other);
            }
        });
        RelNode left = builder.push(join.getLeft())
                .projectPlus(onLeft ? List.of(query) : List.of())
                .build();
        RelNode right = builder.push(join.getRight())
                .projectPlus(onLeft ? List.of() : List.of(RexUtil.shift(query, -width)))
                .build();
        builder.push(layered(join.copy(join.getTraitSet(), condition, left, right, join.getJoinType(), false)));
        return builder.projectExcept(builder.field(place)).build();
    }

    private static RelNode filter(RelNode input, List<RexNode> conditions) {
        return conditions.isEmpty()
                ? input
                : LogicalFilter.create(
                        input, RexUtil.composeConjunction(input.getCluster().getRexBuilder(), conditions));
    }

    /**
     * Where only the WHERE of an EXISTS or IN names outer columns, its conditions can simply be the join's. The
     * decorrelator would join the outer rows twice for any that is no equality.
     */
    static RelNode withoutCorrelatedFilter(RelNode node) {
        if (!(node instanceof ConditionalCorrelate mark)) {
            return node;
        }
        RexBuilder rex = node.getCluster().getRexBuilder();
        List<RexNode> values = rex.identityProjects(mark.getRight().getRowType()).stream()
                .map(RexNode.class::cast)
                .toList();
        RelNode below = mark.getRight();
        while (below instanceof Project project && !project.containsOver()) {
            values = RelOptUtil.pushPastProject(values, project);
            below = project.getInput();
        }
        if (!(below instanceof Filter filter)
                || RelOptUtil.getVariablesUsed(filter.getInput()).contains(mark.getCorrelationId())) {
            return node;
        }
        int width = mark.getLeft().getRowType().getFieldCount();
        RexShuttle inJoin = new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return new RexInputRef(width + column.getIndex(), column.getType());
            }

            @Override
            public RexNode visitFieldAccess(RexFieldAccess access) {
                return access.getReferenceExpr() instanceof RexCorrelVariable row
                                && row.id.equals(mark.getCorrelationId())
                        ? rex.makeInputRef(mark.getLeft(), access.getField().getIndex())
                        : access;
            }
        };
        List<RexNode> results = inJoin.visitList(values);
        List<RexNode> conditions =
                new ArrayList<>(RelOptUtil.conjunctions(mark.getCondition().accept(new RexShuttle() {
                    @Override
                    public RexNode visitInputRef(RexInputRef column) {
                        return column.getIndex() < width ? column : results.get(column.getIndex() - width);
                    }
                })));
        List<RexNode> own = new ArrayList<>();
        for (RexNode part : RelOptUtil.conjunctions(filter.getCondition())) {
            if (RexUtil.containsCorrelation(part)) {
                conditions.add(rex.makeCall(SqlStdOperatorTable.IS_TRUE, part.accept(inJoin)));
            } else {
                own.add(part);
            }
        }
        return LogicalJoin.create(
                mark.getLeft(),
                filter(filter.getInput(), own),
                List.of(),
                RexUtil.composeConjunction(rex, conditions),
                Set.of(),
                JoinRelType.LEFT_MARK);
    }
}
