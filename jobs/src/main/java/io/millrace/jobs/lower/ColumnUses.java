package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Field;
import io.millrace.core.PlanFacts;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a plan does with each column of the tables that it reads. */
final class ColumnUses {
    private final IdentityHashMap<PlanNode, Set<PlanFacts.ColumnUse>> ofRead = new IdentityHashMap<>();
    private final Set<PlanNode> visited = Collections.newSetFromMap(new IdentityHashMap<>());

    private ColumnUses() {}

    static ColumnUses of(PlanNode root) {
        ColumnUses uses = new ColumnUses();
        uses.visit(root);
        return uses;
    }

    List<PlanFacts.ColumnUse> in(PlanNode.Read read) {
        return List.copyOf(ofRead.getOrDefault(read, Set.of()));
    }

    private void visit(PlanNode node) {
        if (!visited.add(node)) {
            return;
        }
        if (node instanceof PlanNode.Filter filter) {
            for (Expr part : Exprs.conjuncts(filter.condition())) {
                note(filter.input(), Exprs.used(List.of(part)), role(part));
            }
        } else if (node instanceof PlanNode.Join join) {
            note(join.left(), join.leftKeys(), PlanFacts.Role.JOIN);
            note(join.right(), join.rightKeys(), PlanFacts.Role.JOIN);
        } else if (node instanceof PlanNode.Aggregate group) {
            note(group.input(), group.keys(), PlanFacts.Role.GROUP);
        }
        Plans.inputs(node).forEach(this::visit);
    }

    private static PlanFacts.Role role(Expr condition) {
        if (condition instanceof Expr.Call call
                && call.arguments().stream()
                                .filter(Expr.ColumnRef.class::isInstance)
                                .count()
                        == 1
                && call.arguments().stream().noneMatch(Expr.Call.class::isInstance)) {
            if (Exprs.isCall(call, "=", "<=>", "in")) {
                return PlanFacts.Role.EQUALITY;
            }
            if (Exprs.isCall(call, "<", "<=", ">", ">=")) {
                return PlanFacts.Role.RANGE;
            }
        }
        return PlanFacts.Role.OTHER_FILTER;
    }

    private void note(PlanNode node, Collection<Integer> columns, PlanFacts.Role role) {
        if (node instanceof PlanNode.Read) {
            for (Field field : node.schema().select(List.copyOf(columns)).fields()) {
                ofRead.computeIfAbsent(node, read -> new LinkedHashSet<>())
                        .add(new PlanFacts.ColumnUse(field.name(), field.type().toString(), role));
            }
        }
        List<PlanNode> inputs = Plans.inputs(node);
        for (int input : Plans.range(inputs.size())) {
            List<Integer> passed = columns.stream()
                    .map(column -> Plans.passedColumn(node, input, column))
                    .filter(column -> column != Plans.NONE)
                    .toList();
            if (!passed.isEmpty()) {
                note(inputs.get(input), passed, role);
            }
        }
    }
}
