package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** An equality between an expression over a join's left input and one over its right. Both have the same type. */
record KeyPair(Expr left, Expr right) {
    /** Any column that is not the left's counts as the right's. */
    static Optional<KeyPair> of(Expr condition, Set<ColumnRef> left) {
        if (!couldBe(condition)) {
            return Optional.empty();
        }
        List<Expr> sides = Terms.argumentsOf("=", condition);
        return Stream.of(new KeyPair(sides.get(0), sides.get(1)), new KeyPair(sides.get(1), sides.get(0)))
                .filter(pair -> Terms.readsOnly(pair.left, left) && !Terms.reads(pair.right, left))
                .findFirst();
    }

    /** Whether a condition would be the key of a join that had the right inputs. */
    static boolean couldBe(Expr condition) {
        List<Expr> sides = Terms.argumentsOf("=", condition);
        return !sides.isEmpty()
                && sides.stream().noneMatch(side -> Terms.columns(side).isEmpty());
    }

    /**
     * The pair in a type that keeps a decimal's whole fraction. A comparison gives up digits of it beyond 38 in all,
     * which as a key would make false matches.
     */
    KeyPair exact() {
        Expr first = uncast(left);
        Expr second = uncast(right);
        if (!left.type().isDecimal()
                || Math.max(first.type().scale(), second.type().scale())
                        <= left.type().scale()) {
            return this;
        }
        DataType type =
                Expressions.commonType(List.of(first.type(), second.type())).orElseThrow();
        return left.type().precision() == DataType.MAX_PRECISION
                        && type.isDecimal()
                        && Terms.argumentsOf("=", Terms.call("=", first, second))
                                .equals(List.of(left, right))
                ? new KeyPair(Expressions.cast(first, type), Expressions.cast(second, type))
                : this;
    }

    private static Expr uncast(Expr value) {
        List<Expr> operand = Terms.argumentsOf("cast", value);
        return operand.isEmpty() || !operand.get(0).type().isNumeric() ? value : operand.get(0);
    }
}
