package io.millrace.jobs.optimize;

import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.jobs.sql.Failures;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.stream.IntStream;

/** Makes the equalities among a join's conditions its keys. */
final class JoinKeys {
    /** With this as its key, a join of every two rows is one with a hot key, which is split like any other. */
    private static final Expr CONSTANT_KEY = new Expr.Literal(1L, DataType.INT);

    private final int leftWidth;
    private final List<Expr> leftColumns;
    private final List<Expr> rightColumns;
    private final List<Integer> leftKeys = new ArrayList<>();
    private final List<Integer> rightKeys = new ArrayList<>();

    private JoinKeys(PlanNode left, PlanNode right) {
        leftWidth = left.schema().size();
        leftColumns = new ArrayList<>(Exprs.columns(left.schema()));
        rightColumns = new ArrayList<>(Exprs.columns(right.schema()));
    }

    static PlanNode.Join extract(PlanNode.Join join) {
        return join(
                join.left(),
                join.right(),
                join.type(),
                equalities(join),
                Exprs.conjuncts(join.condition()),
                join.output());
    }

    /** The join's keys, as conditions over both sides' columns. */
    static List<Expr> equalities(PlanNode.Join join) {
        Schema both = Plans.sideBySide(join.left(), join.right());
        int leftWidth = join.left().schema().size();
        return IntStream.range(0, join.leftKeys().size())
                .mapToObj(key -> Expressions.call(
                        "=",
                        List.of(
                                Exprs.column(both, join.leftKeys().get(key)),
                                Exprs.column(both, leftWidth + join.rightKeys().get(key)))))
                .toList();
    }

    /**
     * A key is computed for every row of its side. So one of {@code others} that can fail becomes a key only if the
     * join would have none without it.
     */
    static PlanNode.Join join(
            PlanNode left,
            PlanNode right,
            JoinType type,
            List<Expr> equalities,
            List<Expr> others,
            List<Integer> output) {
        JoinKeys keys = new JoinKeys(left, right);
        List<Expr> rest = new ArrayList<>(equalities);
        rest.removeIf(keys::add);
        rest.addAll(others);
        rest.removeIf(condition -> !Failures.canFail(condition) && keys.add(condition));
        rest.removeIf(condition -> keys.leftKeys.isEmpty() && keys.add(condition));
        if (keys.leftKeys.isEmpty()) {
            keys.add(CONSTANT_KEY, CONSTANT_KEY);
        }
        return new PlanNode.Join(
                Plans.project(left, keys.leftColumns),
                Plans.project(right, keys.rightColumns),
                type,
                keys.leftKeys,
                keys.rightKeys,
                Exprs.and(rest.stream()
                        .map(condition -> Exprs.renumber(condition, keys::place))
                        .toList()),
                output.stream().map(keys::place).toList(),
                Plans.sideBySide(left, right).select(output));
    }

    /** Where a column of either side is, once the left has its computed keys. */
    private int place(int column) {
        return column < leftWidth ? column : column - leftWidth + leftColumns.size();
    }

    private boolean add(Expr condition) {
        if (!Exprs.isCall(condition, "=", "<=>")) {
            return false;
        }
        List<Expr> operands = ((Expr.Call) condition).arguments();
        int leftOperand = readsOnly(Side.LEFT, operands.get(0)) ? 0 : 1;
        DataType type = Expressions.commonType(operands.stream().map(Expr::type).toList())
                .orElse(DataType.NULL);
        if (!readsOnly(Side.LEFT, operands.get(leftOperand))
                || !readsOnly(Side.RIGHT, operands.get(1 - leftOperand))
                || type.isNested()
                || type.equals(DataType.NULL)) {
            return false;
        }
        Expr left = Expressions.cast(operands.get(leftOperand), type);
        Expr right =
                Expressions.cast(Exprs.renumber(operands.get(1 - leftOperand), column -> column - leftWidth), type);
        if (Exprs.isCall(condition, "=")) {
            add(left, right);
        } else {
            add(orZero(left), orZero(right));
            add(Expressions.call("is_null", List.of(left)), Expressions.call("is_null", List.of(right)));
        }
        return true;
    }

    private void add(Expr left, Expr right) {
        leftKeys.add(placeIn(leftColumns, left));
        rightKeys.add(placeIn(rightColumns, right));
    }

    private static int placeIn(List<Expr> columns, Expr key) {
        if (key instanceof Expr.ColumnRef column) {
            return column.index();
        }
        columns.add(key);
        return columns.size() - 1;
    }

    private boolean readsOnly(Side side, Expr operand) {
        NavigableSet<Integer> used = Exprs.used(List.of(operand));
        return !used.isEmpty() && (side == Side.LEFT ? used.last() < leftWidth : used.first() >= leftWidth);
    }

    private static Expr orZero(Expr key) {
        Object zero = Values.get(key.type(), Columns.allNull(key.type(), 1).withNulls(null), 0);
        return Expressions.call("coalesce", List.of(key, new Expr.Literal(zero, key.type())));
    }
}
