package io.millrace.columnar.expr;

import io.millrace.columnar.type.DataType;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns expressions into nodes, one for each distinct subexpression. */
final class Compiler {
    private static final int NO_COLUMN = -1;
    private static final int SEVERAL_COLUMNS = -2;

    private final Map<String, Node> nodes = new HashMap<>();
    private final boolean singleColumn;

    Compiler() {
        this(false);
    }

    /** With {@code singleColumn}, the one column that the expression uses is the only one in its batches. */
    Compiler(boolean singleColumn) {
        this.singleColumn = singleColumn;
    }

    int nodeCount() {
        return nodes.size();
    }

    List<Node> compileAll(List<Expr> expressions) {
        List<Node> compiled = new ArrayList<>(expressions.size());
        for (Expr expression : expressions) {
            compiled.add(compile(expression));
        }
        return compiled;
    }

    Node compile(Expr expression) {
        if (expression instanceof Expr.ColumnRef column) {
            return input(singleColumn ? 0 : column.index());
        }
        if (expression instanceof Expr.Literal literal) {
            String key = literal.type() + " " + (literal.value() instanceof LocalDateTime time ? time : literal);
            Node known = nodes.get(key);
            return known != null ? known : register(key, new Node.Constant(literal));
        }
        Expr.Call call = (Expr.Call) expression;
        List<Node> arguments = compileAll(call.arguments());
        StringBuilder key = new StringBuilder(call.function()).append(':').append(call.type());
        for (Node argument : arguments) {
            key.append(' ').append(argument.slot);
        }
        Node known = nodes.get(key.toString());
        if (known != null) {
            return known;
        }
        int column = singleColumn || call.function().endsWith("_null") ? NO_COLUMN : soleTextColumn(call);
        Node node = create(call, arguments);
        return register(key.toString(), column < 0 ? node : new PerDictionary(call, input(column), node));
    }

    private Node input(int index) {
        Node known = nodes.get("#" + index);
        return known != null ? known : register("#" + index, new Node.Input(index));
    }

    private Node register(String key, Node node) {
        node.slot = nodes.size();
        nodes.put(key, node);
        return node;
    }

    private Node create(Expr.Call call, List<Node> arguments) {
        return switch (call.function()) {
            case "and", "or" -> new Connective(call.function().equals("or"), arguments);
            case "case", "coalesce" -> new Conditional(call, arguments);
            case "is_null", "is_not_null", "<=>", "greatest", "least", "concat_ws", "locate", "isnan" ->
                new KernelCall(call, arguments, Kernels.of(call), false);
            case "in" -> membership(call, arguments);
            case "=", "<>", "<", "<=", ">", ">=" ->
                RangeTest.around(call, arguments, new KernelCall(call, arguments, Kernels.of(call), true));
            default -> new KernelCall(call, arguments, Kernels.of(call), true);
        };
    }

    private Node membership(Expr.Call call, List<Node> arguments) {
        Expr value = call.arguments().get(0);
        List<Expr> candidates = call.arguments().subList(1, arguments.size());
        if (candidates.stream().allMatch(Expr.Literal.class::isInstance)) {
            return new KernelCall(call, arguments.subList(0, 1), new InList(value.type(), candidates), true);
        }
        List<Node> tests = new ArrayList<>();
        for (Expr candidate : candidates) {
            tests.add(compile(new Expr.Call("=", List.of(value, candidate), DataType.BOOLEAN)));
        }
        return new Connective(true, tests);
    }

    /** The index of the only column that an expression reads, if that holds strings or binary; else negative. */
    private static int soleTextColumn(Expr expression) {
        if (expression instanceof Expr.ColumnRef column) {
            return column.type().isBytes() ? column.index() : SEVERAL_COLUMNS;
        }
        int sole = NO_COLUMN;
        if (expression instanceof Expr.Call call) {
            for (Expr argument : call.arguments()) {
                int column = soleTextColumn(argument);
                if (column == SEVERAL_COLUMNS || (column != NO_COLUMN && sole != NO_COLUMN && column != sole)) {
                    return SEVERAL_COLUMNS;
                }
                sole = Math.max(sole, column);
            }
        }
        return sole;
    }
}
