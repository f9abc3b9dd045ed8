package io.millrace.jobs.optimize;

import io.millrace.columnar.expr.Expr;
import io.millrace.combiners.AggregateCall;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the subplans that occur more than once, whatever their columns are called, and are worth storing. */
final class CommonSubplans {
    /** A join is stored only if it leaves so small a share of the rows that it reads. */
    private static final double STORED_JOIN_SHARE = 0.25;

    private final Cardinalities cardinalities;
    private final IdentityHashMap<PlanNode, Integer> idOfNode = new IdentityHashMap<>();
    private final Map<List<?>, Integer> idOfShape = new HashMap<>();
    private final Set<Integer> seen = new HashSet<>();
    private final Set<Integer> repeated = new HashSet<>();
    private final Map<Integer, PlanNode> shared = new HashMap<>();

    private CommonSubplans(Cardinalities cardinalities) {
        this.cardinalities = cardinalities;
    }

    static PlanNode share(PlanNode root, Cardinalities cardinalities) {
        CommonSubplans subplans = new CommonSubplans(cardinalities);
        subplans.count(root);
        return subplans.replace(root);
    }

    private void count(PlanNode node) {
        if (!seen.add(id(node)) && isWorthStoring(node)) {
            repeated.add(id(node));
        } else {
            Plans.inputs(node).forEach(this::count);
        }
    }

    private PlanNode replace(PlanNode node) {
        PlanNode known = shared.get(id(node));
        if (known != null) {
            return known;
        }
        PlanNode replaced = Plans.mapInputs(node, this::replace);
        if (repeated.contains(id(node))) {
            replaced = replaced instanceof PlanNode.Shared ? replaced : new PlanNode.Shared(replaced);
            shared.put(id(node), replaced);
        }
        return replaced;
    }

    /** A limit has to be shared, since it may pick other rows each time. */
    private boolean isWorthStoring(PlanNode node) {
        return node instanceof PlanNode.Aggregate
                || node instanceof PlanNode.Window
                || node instanceof PlanNode.Shared
                || node instanceof PlanNode.Offset
                || (node instanceof PlanNode.Sort sort && sort.limit().isPresent())
                || (node instanceof PlanNode.Join && cardinalities.rows(node) < STORED_JOIN_SHARE * rowsRead(node));
    }

    private double rowsRead(PlanNode node) {
        return node instanceof PlanNode.Read || node instanceof PlanNode.Aggregate
                ? cardinalities.rows(node)
                : Plans.inputs(node).stream().mapToDouble(this::rowsRead).sum();
    }

    private int id(PlanNode node) {
        Integer id = idOfNode.get(node);
        if (id == null) {
            List<Integer> inputs = Plans.inputs(node).stream().map(this::id).toList();
            List<?> shape = List.of(node.getClass(), inputs, node.schema().types(), parameters(node));
            id = idOfShape.computeIfAbsent(shape, unknown -> idOfShape.size());
            idOfNode.put(node, id);
        }
        return id;
    }

    private static List<?> parameters(PlanNode node) {
        if (node instanceof PlanNode.Read read) {
            return List.of(read.table(), read.columns(), nameless(Exprs.conjuncts(read.skipFilter())));
        }
        if (node instanceof PlanNode.Filter filter) {
            return List.of(nameless(filter.condition()));
        }
        if (node instanceof PlanNode.Project project) {
            return nameless(project.expressions());
        }
        if (node instanceof PlanNode.Aggregate group) {
            return List.of(
                    group.keys(),
                    group.calls().stream().map(CommonSubplans::nameless).toList());
        }
        if (node instanceof PlanNode.Join join) {
            return List.of(
                    join.type(),
                    join.leftKeys(),
                    join.rightKeys(),
                    join.output(),
                    nameless(Exprs.conjuncts(join.condition())));
        }
        if (node instanceof PlanNode.Sort sort) {
            return List.of(sort.per(), sort.keys(), sort.limit());
        }
        if (node instanceof PlanNode.Window window) {
            return List.of(
                    window.partition(),
                    window.order(),
                    window.calls().stream()
                            .map(call -> List.of(nameless(call.call()), call.frame(), call.ignoreNulls()))
                            .toList());
        }
        if (node instanceof PlanNode.Expand expand) {
            return expand.projections().stream().map(CommonSubplans::nameless).toList();
        }
        if (node instanceof PlanNode.Values values) {
            return values.rows();
        }
        return node instanceof PlanNode.Offset offset ? List.of(offset.rows()) : List.of();
    }

    private static AggregateCall nameless(AggregateCall call) {
        return call.over(CommonSubplans::nameless);
    }

    private static List<Expr> nameless(List<Expr> expressions) {
        return expressions.stream().map(CommonSubplans::nameless).toList();
    }

    private static Expr nameless(Expr expression) {
        return Exprs.substitute(expression, column -> new Expr.ColumnRef(column.index(), "", column.type()));
    }
}
