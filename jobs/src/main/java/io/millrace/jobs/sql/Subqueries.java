package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.core.ErrorCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.ConditionalCorrelate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.rules.SubQueryRemoveRule;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql2rel.TopDownGeneralDecorrelator;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/** Has Calcite turn subqueries into joins: a mark join for EXISTS and IN, a left join for a value. */
final class Subqueries {
    private static final RelBuilderFactory BUILDERS = RelBuilder.proto(Converter.plain(RelBuilder.Config.DEFAULT));

    private Subqueries() {}

    static RelNode remove(RelNode root) {
        HepPlanner planner = new HepPlanner(
                HepProgram.builder()
                        .addRuleCollection(Stream.of(
                                        SubQueryRemoveRule.Config.FILTER_ENABLE_MARK_JOIN,
                                        SubQueryRemoveRule.Config.PROJECT_ENABLE_MARK_JOIN)
                                .map(rule ->
                                        rule.withRelBuilderFactory(BUILDERS).toRule())
                                .toList())
                        .build(),
                null,
                true,
                null,
                org.apache.calcite.plan.RelOptCostImpl.FACTORY);
        planner.setRoot(rewrite(root, Subqueries::layered));
        RelNode result = Converter.withSemiJoins(rewrite(planner.findBestExp(), Subqueries::withoutCorrelatedFilter));
        // A pass leaves the correlations below a filter that it could resolve by equalities.
        for (int passes = correlations(result); passes > 0 && correlations(result) > 0; passes--) {
            result = rewrite(result, Subqueries::decorrelate);
        }
        if (correlations(result) > 0) {
            throw notDecorrelated(result);
        }
        return result;
    }

    /** Applies a change to each operator, inputs and subqueries first. */
    static RelNode rewrite(RelNode node, UnaryOperator<RelNode> change) {
        List<RelNode> inputs =
                node.getInputs().stream().map(input -> rewrite(input, change)).toList();
        RelNode rebuilt = inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
        return change.apply(rebuilt.accept(new RexShuttle() {
            @Override
            public RexNode visitSubQuery(RexSubQuery query) {
                return ((RexSubQuery) super.visitSubQuery(query)).clone(rewrite(query.rel, change));
            }
        }));
    }

    /**
     * Puts the conditions that need no subquery below those that do. Decorrelation may read the outer rows a second
     * time, and without these conditions those can be a cross product.
     */
    private static RelNode layered(RelNode node) {
        RexBuilder rex = node.getCluster().getRexBuilder();
        if (node instanceof Join join && RexUtil.SubQueryFinder.containsSubQuery(join)) {
            if (join.getJoinType() != JoinRelType.INNER) {
                return belowOuterJoin(join);
            }
            RelNode product = LogicalJoin.create(
                    join.getLeft(), join.getRight(), List.of(), rex.makeLiteral(true), Set.of(), JoinRelType.INNER);
            return layered(LogicalFilter.create(
                    product,
                    join.getCondition(),
                    com.google.common.collect.ImmutableSet.copyOf(join.getVariablesSet())));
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
        RelBuilder builder = BUILDERS.create(join.getCluster(), null);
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
    private static RelNode withoutCorrelatedFilter(RelNode node) {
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

    private static int correlations(RelNode node) {
        return (node instanceof Correlate ? 1 : 0)
                + node.getInputs().stream().mapToInt(Subqueries::correlations).sum();
    }

    /**
     * Calcite's rules around the decorrelator move conditions that can fail, so they get no more of the query than needed.
     * It also confuses the columns of two correlations that stand side by side.
     */
    private static RelNode decorrelate(RelNode node) {
        if (!(node instanceof Correlate && RelOptUtil.getVariablesUsed(node).isEmpty())) {
            return node;
        }
        RelNode guarded = rewrite(equatedOnce(node), Subqueries::overProjection);
        try {
            return TopDownGeneralDecorrelator.decorrelateQuery(guarded, BUILDERS.create(node.getCluster(), null));
        } catch (RuntimeException e) {
            // It loses track of columns in a few subqueries that name both the enclosing query and the one around that.
            Problem refusal = notDecorrelated(node);
            refusal.initCause(e);
            throw refusal;
        }
    }

    /** Points at an expression that names an outer column. */
    private static Problem notDecorrelated(RelNode tree) {
        List<SqlParserPos> places = new ArrayList<>(List.of(SqlParserPos.ZERO));
        RexShuttle finder = new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                if (RexUtil.containsCorrelation(call)
                        && call.getParserPosition().getLineNum() > 0) {
                    places.add(call.getParserPosition());
                }
                return super.visitCall(call);
            }
        };
        rewrite(tree, node -> node.accept(finder));
        return new Problem(
                ErrorCode.UNSUPPORTED,
                Util.last(places),
                "This correlated subquery has a form that cannot be decorrelated. Write it as a join.");
    }

    /** The decorrelator does not renumber the keys of a group or of a window's order. Over a projection, they stay put. */
    private static RelNode overProjection(RelNode node) {
        boolean hasKeys = node instanceof Aggregate || (node instanceof Project project && project.containsOver());
        if (!hasKeys || node.getInput(0) instanceof Project) {
            return node;
        }
        RelNode input = node.getInput(0);
        List<? extends RexNode> columns = node.getCluster().getRexBuilder().identityProjects(input.getRowType());
        return node.copy(
                node.getTraitSet(),
                List.of(LogicalProject.create(input, List.of(), columns, input.getRowType(), Set.of())));
    }

    /** Of two equalities with one outer column in a filter, the decorrelator drops one. So it gets to see just the first. */
    private static RelNode equatedOnce(RelNode tree) {
        Set<RexNode> equated = new HashSet<>();
        RexShuttle hiding = new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                boolean repeated = call.isA(SqlKind.EQUALS)
                        && call.getOperands().stream()
                                .anyMatch(side -> side instanceof RexFieldAccess && !equated.add(side));
                return repeated
                        ? tree.getCluster()
                                .getRexBuilder()
                                .makeCall(call.getType(), ScalarOperator.named("="), call.getOperands())
                        : super.visitCall(call);
            }
        };
        return rewrite(tree, node -> node.accept(hiding));
    }
}
