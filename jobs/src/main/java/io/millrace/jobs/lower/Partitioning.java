package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rewrites a plan so that each partition's rows come together, and a task can write with one file open at a time. */
final class Partitioning {
    private Partitioning() {}

    /** A result that was in order stays so within each partition. */
    static PlanNode clustered(PlanNode root, List<Integer> partitionColumns) {
        PlanNode below = root instanceof PlanNode.Project project ? project.input() : root;
        if (!(below instanceof PlanNode.Sort sort) || !sort.per().isEmpty()) {
            return new PlanNode.Sort(root, List.of(), ascending(partitionColumns.stream()), OptionalLong.empty());
        }
        List<Expr> results =
                root instanceof PlanNode.Project project ? project.expressions() : Exprs.columns(root.schema());
        List<Expr> expressions = new ArrayList<>(Exprs.columns(sort.schema()));
        List<Field> fields = new ArrayList<>(sort.schema().fields());
        for (int column : partitionColumns) {
            expressions.add(results.get(column));
            fields.add(root.schema().field(column));
        }
        List<PlanNode.SortKey> keys = new ArrayList<>(
                ascending(IntStream.range(sort.schema().size(), fields.size()).boxed()));
        keys.addAll(sort.keys());
        PlanNode extended =
                new PlanNode.Project(sort.limit().isPresent() ? sort : sort.input(), expressions, new Schema(fields));
        return new PlanNode.Project(
                new PlanNode.Sort(extended, List.of(), keys, OptionalLong.empty()), results, root.schema());
    }

    private static List<PlanNode.SortKey> ascending(Stream<Integer> columns) {
        return columns.map(column -> new PlanNode.SortKey(column, false, true)).toList();
    }
}
