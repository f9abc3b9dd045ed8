package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.rules.SubQueryRemoveRule;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql2rel.TopDownGeneralDecorrelator;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;
import org.apache.calcite.util.Util;

/** Has Calcite turn subqueries into joins: a mark join for EXISTS and IN, a left join for a value. */
final class Subqueries {
    static final RelBuilderFactory BUILDERS = RelBuilder.proto(Converter.plain(RelBuilder.Config.DEFAULT));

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
                RelOptCostImpl.FACTORY);
        planner.setRoot(rewrite(root, SubqueryPlacement::layered));
        RelNode result =
                Converter.withSemiJoins(rewrite(planner.findBestExp(), SubqueryPlacement::withoutCorrelatedFilter));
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
