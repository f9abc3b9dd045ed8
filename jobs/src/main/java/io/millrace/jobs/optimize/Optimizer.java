package io.millrace.jobs.optimize;

import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.IdentityHashMap;
import java.util.function.UnaryOperator;

/** Puts the rewrites of a query in order. */
public final class Optimizer {
    private final Cardinalities cardinalities;

    public Optimizer(Cardinalities cardinalities) {
        this.cardinalities = cardinalities;
    }

    /** A plan of the same rows, in which every join has a key. Its columns may have other names. */
    public PlanNode optimize(PlanNode root) {
        PlanNode shared = CommonSubplans.share(root, cardinalities);
        return ColumnPruning.prune(rewrite(shared, new IdentityHashMap<>()));
    }

    private PlanNode rewrite(PlanNode node, IdentityHashMap<PlanNode, PlanNode> done) {
        PlanNode result = done.get(node);
        if (result == null) {
            result = rewriteOnce(node, input -> rewrite(input, done));
            done.put(node, result);
        }
        return result;
    }

    private PlanNode rewriteOnce(PlanNode node, UnaryOperator<PlanNode> rewrite) {
        if (JoinGraph.startsAt(node)) {
            return new JoinOrder(new JoinGraph(node, rewrite), cardinalities).plan();
        }
        PlanNode rewritten = Plans.mapInputs(node, rewrite);
        if (rewritten instanceof PlanNode.Window window) {
            return WindowAsJoin.ifBetter(window, cardinalities);
        }
        return rewritten instanceof PlanNode.Join join ? JoinKeys.extract(join) : rewritten;
    }
}
