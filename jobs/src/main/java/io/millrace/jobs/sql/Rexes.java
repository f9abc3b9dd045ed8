package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads Calcite's row expressions: calls of {@link ScalarOperator}, and the few standard ones that its rewrites use. */
final class Rexes {
    private Rexes() {}

    /** Our form of some expressions, given what stands for each column. */
    static List<Expr> lower(List<? extends RexNode> nodes, List<? extends Expr> columns) {
        return nodes.stream()
                .map(node -> lower(node, column -> columns.get(((RexInputRef) column).getIndex())))
                .toList();
    }

    /** Our form of an expression, given what stands for each column and each window function. */
    static Expr lower(RexNode node, Function<RexNode, Expr> leaves) {
        DataType type = Types.fromCalcite(node.getType());
        if (node instanceof RexLiteral literal) {
            return literal.isNull() || type.equals(DataType.BOOLEAN)
                    ? new Expr.Literal(literal.getValueAs(Boolean.class), type)
                    : Expressions.cast(new Expr.Literal(literal.getValueAs(Long.class), DataType.BIGINT), type);
        }
        if (!(node instanceof RexCall call) || node instanceof RexOver) {
            return leaves.apply(node);
        }
        List<Expr> arguments = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            arguments.add(lower(operand, leaves));
        }
        return Problem.locating(position(call), () -> Expressions.cast(apply(call, arguments), type));
    }

    private static Expr apply(RexCall call, List<Expr> arguments) {
        if (call.getOperator() instanceof ScalarOperator operator) {
            return operator.apply(arguments);
        }
        return switch (call.getKind()) {
            case CAST -> arguments.get(0);
            case IS_NULL, IS_NOT_NULL -> Expressions.call(call.getKind().lowerName, arguments);
            case IS_NOT_DISTINCT_FROM -> Expressions.call("<=>", arguments);
            case OR -> nullSafeEquality(arguments).orElseGet(() -> Expressions.call("or", arguments));
            case IS_TRUE -> Terms.call("<=>", arguments.get(0), Terms.TRUE);
            default -> Expressions.call(call.getOperator().getName(), arguments);
        };
    }

    /** Calcite spells {@code a <=> b} as {@code (a IS NULL AND b IS NULL) OR (a = b) IS TRUE}, which is no join key. */
    private static Optional<Expr> nullSafeEquality(List<Expr> branches) {
        List<Expr> sides = Terms.argumentsOf("and", branches.get(0)).stream()
                .flatMap(test -> Terms.argumentsOf("is_null", test).stream())
                .toList();
        boolean spelled = sides.size() == 2
                && branches.equals(List.of(
                        Terms.call("and", Terms.call("is_null", sides.get(0)), Terms.call("is_null", sides.get(1))),
                        Terms.call("<=>", Expressions.call("=", sides), Terms.TRUE)));
        return spelled ? Optional.of(Expressions.call("<=>", sides)) : Optional.empty();
    }

    static SqlParserPos position(RexNode node) {
        return node instanceof RexCall call ? call.getParserPosition() : SqlParserPos.ZERO;
    }
}
