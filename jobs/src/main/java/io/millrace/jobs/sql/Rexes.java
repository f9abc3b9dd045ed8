package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;

/** Reads Calcite's row expressions, which here hold only column references and calls of {@link ScalarOperator}. */
final class Rexes {
    private Rexes() {}

    /** Our form of an expression, given what stands for each column. */
    static Expr lower(RexNode node, Function<RexInputRef, Expr> columns) {
        if (node instanceof RexInputRef column) {
            return columns.apply(column);
        }
        RexCall call = (RexCall) node;
        List<Expr> arguments = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            arguments.add(lower(operand, columns));
        }
        ScalarOperator operator = (ScalarOperator) call.getOperator();
        return Problem.locating(
                position(call), () -> Expressions.cast(operator.apply(arguments), Types.fromCalcite(call.getType())));
    }

    static boolean canFail(RexNode node) {
        return Failures.canFail(lower(
                node,
                column ->
                        new Expr.ColumnRef(column.getIndex(), column.getName(), Types.fromCalcite(column.getType()))));
    }

    /** The parts of a condition that must all be true, in order. */
    static List<RexNode> conjuncts(RexNode condition) {
        if (!(condition instanceof RexCall call
                && (calls(call, "and") || call.getOperator().equals(ScalarOperator.CONDITION)))) {
            return List.of(condition);
        }
        List<RexNode> parts = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            if (Types.fromCalcite(operand.getType()).equals(DataType.BOOLEAN)) {
                parts.addAll(conjuncts(operand));
            } else {
                // A bare NULL or a string still needs the operator to cast it.
                parts.add(call.clone(call.getType(), List.of(operand)));
            }
        }
        return parts;
    }

    static boolean calls(RexCall call, String function) {
        return call.getOperator().getName().equals(function);
    }

    static ImmutableBitSet columns(RexNode node) {
        if (node instanceof RexInputRef column) {
            return ImmutableBitSet.of(column.getIndex());
        }
        return columns(((RexCall) node).getOperands());
    }

    static ImmutableBitSet columns(List<RexNode> nodes) {
        ImmutableBitSet.Builder all = ImmutableBitSet.builder();
        for (RexNode node : nodes) {
            all.addAll(columns(node));
        }
        return all.build();
    }

    /** The same expression over columns in other places. */
    static RexNode remap(RexNode node, IntUnaryOperator place) {
        return node.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return new RexInputRef(place.applyAsInt(column.getIndex()), column.getType());
            }
        });
    }

    static SqlParserPos position(RexNode node) {
        return node instanceof RexCall call ? call.getParserPosition() : SqlParserPos.ZERO;
    }
}
