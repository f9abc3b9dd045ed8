package io.millrace.jobs.plan;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What all kinds of plan node have in common. */
public final class Plans {
    /** What {@link #passedColumn} gives for a column that the node computes, or takes from another input. */
    public static final int NONE = -1;

    private Plans() {}

    public static List<PlanNode> inputs(PlanNode node) {
        List<PlanNode> inputs = new ArrayList<>();
        mapInputs(node, input -> {
            inputs.add(input);
            return input;
        });
        return inputs;
    }

    /** The same node over other inputs of the same types. They are asked for from left to right. */
    public static PlanNode mapInputs(PlanNode node, UnaryOperator<PlanNode> change) {
        if (node instanceof PlanNode.Filter filter) {
            return new PlanNode.Filter(change.apply(filter.input()), filter.condition());
        }
        if (node instanceof PlanNode.Project project) {
            return new PlanNode.Project(change.apply(project.input()), project.expressions(), project.schema());
        }
        if (node instanceof PlanNode.Aggregate group) {
            return new PlanNode.Aggregate(change.apply(group.input()), group.keys(), group.calls(), group.schema());
        }
        if (node instanceof PlanNode.Join join) {
            return new PlanNode.Join(
                    change.apply(join.left()),
                    change.apply(join.right()),
                    join.type(),
                    join.leftKeys(),
                    join.rightKeys(),
                    join.condition(),
                    join.output(),
                    join.schema());
        }
        if (node instanceof PlanNode.Sort sort) {
            return new PlanNode.Sort(change.apply(sort.input()), sort.per(), sort.keys(), sort.limit());
        }
        if (node instanceof PlanNode.Offset offset) {
            return new PlanNode.Offset(change.apply(offset.input()), offset.rows());
        }
        if (node instanceof PlanNode.Union union) {
            return new PlanNode.Union(union.inputs().stream().map(change).toList(), union.schema());
        }
        if (node instanceof PlanNode.Expand expand) {
            return new PlanNode.Expand(change.apply(expand.input()), expand.projections(), expand.schema());
        }
        if (node instanceof PlanNode.Window window) {
            return new PlanNode.Window(
                    change.apply(window.input()), window.partition(), window.order(), window.calls(), window.schema());
        }
        if (node instanceof PlanNode.Shared shared) {
            return new PlanNode.Shared(change.apply(shared.input()));
        }
        return node instanceof PlanNode.Query query ? new PlanNode.Query(change.apply(query.input())) : node;
    }

    /** The column of one input that a column of the node is a copy of, or {@link #NONE}. */
    public static int passedColumn(PlanNode node, int input, int column) {
        if (node instanceof PlanNode.Project project) {
            return project.expressions().get(column) instanceof Expr.ColumnRef passed ? passed.index() : NONE;
        }
        if (node instanceof PlanNode.Aggregate group) {
            return column < group.keys().size() ? group.keys().get(column) : NONE;
        }
        if (node instanceof PlanNode.Join join) {
            int ofBoth = join.output().get(column);
            int leftWidth = join.left().schema().size();
            return input == 0 ? (ofBoth < leftWidth ? ofBoth : NONE) : Math.max(NONE, ofBoth - leftWidth);
        }
        if (node instanceof PlanNode.Window window) {
            return column < window.input().schema().size() ? column : NONE;
        }
        return node instanceof PlanNode.Expand ? NONE : column;
    }

    /** Whether the plan only reads, filters and projects. */
    public static boolean isScan(PlanNode node) {
        return node instanceof PlanNode.Read
                || node instanceof PlanNode.Values
                || ((node instanceof PlanNode.Filter || node instanceof PlanNode.Project)
                        && isScan(inputs(node).get(0)));
    }

    /** Whether the rows come in the order of some sort's keys. */
    public static boolean isOrdered(PlanNode node) {
        if (node instanceof PlanNode.Sort sort) {
            return sort.per().isEmpty() && (!sort.keys().isEmpty() || isOrdered(sort.input()));
        }
        return (node instanceof PlanNode.Project || node instanceof PlanNode.Filter || node instanceof PlanNode.Offset)
                && isOrdered(inputs(node).get(0));
    }

    /** The columns are named after their expressions, unless they are just those of the input. */
    public static PlanNode project(PlanNode input, List<Expr> expressions) {
        return keepsAll(input, expressions)
                ? input
                : project(
                        input,
                        expressions,
                        expressions.stream().map(Expr::toString).toList());
    }

    /** Leaves out a projection that changes nothing, and merges two nodes where one only picks columns. */
    public static PlanNode project(PlanNode input, List<Expr> expressions, List<String> names) {
        if (input instanceof PlanNode.Project below && (onlyPick(below.expressions()) || onlyPick(expressions))) {
            List<Expr> merged = expressions.stream()
                    .map(each ->
                            Exprs.substitute(each, column -> below.expressions().get(column.index())))
                    .toList();
            return project(below.input(), merged, names);
        }
        Schema schema = new Schema(IntStream.range(0, names.size())
                .mapToObj(column ->
                        new Field(names.get(column), expressions.get(column).type()))
                .toList());
        if (keepsAll(input, expressions) && schema.equals(input.schema())) {
            return input;
        }
        return input instanceof PlanNode.Join join && onlyPick(expressions)
                ? new PlanNode.Join(
                        join.left(),
                        join.right(),
                        join.type(),
                        join.leftKeys(),
                        join.rightKeys(),
                        join.condition(),
                        expressions.stream()
                                .map(column -> join.output().get(((Expr.ColumnRef) column).index()))
                                .toList(),
                        schema)
                : new PlanNode.Project(input, expressions, schema);
    }

    /** Whether the expressions are the input's columns, each in its place. */
    public static boolean keepsAll(PlanNode input, List<Expr> expressions) {
        return expressions.size() == input.schema().size()
                && IntStream.range(0, expressions.size())
                        .allMatch(index ->
                                expressions.get(index) instanceof Expr.ColumnRef column && column.index() == index);
    }

    private static boolean onlyPick(List<Expr> expressions) {
        return expressions.stream().allMatch(Expr.ColumnRef.class::isInstance);
    }

    /** Reads every row and column of a table. */
    public static PlanNode readAll(Table table) {
        return new PlanNode.Read(table, range(table.schema().size()), null);
    }

    public static PlanNode pick(PlanNode input, List<Integer> columns) {
        return project(input, select(Exprs.columns(input.schema()), columns));
    }

    public static PlanNode filter(PlanNode input, List<Expr> conditions) {
        Expr condition = Exprs.and(conditions);
        return condition == null ? input : new PlanNode.Filter(input, condition);
    }

    /** The columns of one, then those of the other. */
    public static Schema sideBySide(PlanNode left, PlanNode right) {
        return new Schema(Stream.concat(left.schema().fields().stream(), right.schema().fields().stream())
                .toList());
    }

    public static List<Integer> range(int size) {
        return IntStream.range(0, size).boxed().toList();
    }

    public static <T> List<T> select(List<T> items, List<Integer> indexes) {
        return indexes.stream().map(items::get).toList();
    }
}
