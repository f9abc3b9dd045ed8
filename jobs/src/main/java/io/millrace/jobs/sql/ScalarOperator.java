package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Util;

/** An operator that is opaque to Calcite and takes its types and meaning from {@link Expressions}. */
class ScalarOperator extends SqlOperator {
    /** Passes on a boolean and refuses any other type. */
    static final ScalarOperator CONDITION = new ScalarOperator("as condition", ScalarOperator::asCondition);

    /** A unary plus, which takes the types that a minus takes. */
    static final ScalarOperator POSITIVE = new ScalarOperator(
            "positive",
            arguments -> Expressions.cast(
                    arguments.get(0), Expressions.call("negate", arguments).type()));

    static final ScalarOperator EXTRACT = new ScalarOperator("extract", Extracts::extract);

    /** Takes a condition and a value that matters only where it holds, and keeps the value from failing elsewhere. */
    static final ScalarOperator GUARDED = new ScalarOperator("guarded by", ScalarOperator::guarded);

    /** Marks on the condition of a join. */
    static final ScalarOperator SEMI = new ScalarOperator("semi join on", ScalarOperator::asCondition);

    static final ScalarOperator ANTI = new ScalarOperator("anti join on", ScalarOperator::asCondition);

    /** Takes the count of a subquery's rows and any of their values, and fails if there is more than one. */
    static final ScalarOperator ONLY_VALUE = new ScalarOperator(
            "only value",
            arguments -> Terms.call("case", Terms.call("single_row", arguments.get(0)), arguments.get(1)));

    private final Function<List<Expr>, Expr> meaning;

    /** Calcite takes two operators whose names differ at most in case for the same. */
    ScalarOperator(String name, Function<List<Expr>, Expr> meaning) {
        super(name, SqlKind.OTHER_FUNCTION, MDX_PRECEDENCE, MDX_PRECEDENCE, null, null, null);
        this.meaning = meaning;
    }

    static ScalarOperator cast(DataType type) {
        return new ScalarOperator("cast to " + type, arguments -> Expressions.cast(arguments.get(0), type));
    }

    static ScalarOperator tryCast(DataType type) {
        return new ScalarOperator("try_cast to " + type, arguments -> Expressions.tryCast(arguments.get(0), type));
    }

    static ScalarOperator shift(Lifted.Interval.Unit unit) {
        return new ScalarOperator("add " + unit, arguments -> Intervals.add(arguments.get(0), unit, arguments.get(1)));
    }

    static SqlNode field(SqlNode struct, String name, SqlParserPos position) {
        return node("get_field", List.of(struct, Constant.node(Literals.string(name), position)), position);
    }

    static SqlNode condition(SqlNode value, SqlParserPos position) {
        return CONDITION.node(List.of(value), position);
    }

    /** The operator or function that {@link Expressions} knows by this name. */
    static ScalarOperator named(String function) {
        return new ScalarOperator(function, arguments -> Expressions.call(function, arguments));
    }

    static SqlNode node(String function, List<SqlNode> operands, SqlParserPos position) {
        return named(function).node(operands, position);
    }

    /** A call of this operator, folded if it can be, because a type may depend on a constant: {@code round(x, 1 + 1)}. */
    SqlNode node(List<SqlNode> operands, SqlParserPos position) {
        List<Expr> constants = new ArrayList<>();
        for (SqlNode operand : operands) {
            Constant.valueOf(operand).ifPresent(constants::add);
        }
        if (constants.size() == operands.size()
                && Problem.locating(position, () -> apply(constants)) instanceof Expr.Literal folded) {
            return Constant.node(folded, position);
        }
        return createCall(position, operands);
    }

    Expr apply(List<Expr> arguments) {
        return meaning.apply(arguments);
    }

    private static Expr asCondition(List<Expr> arguments) {
        Expr value = arguments.get(0);
        if (!value.type().equals(DataType.BOOLEAN) && !value.type().equals(DataType.NULL)) {
            throw new MillraceException(
                    ErrorCode.TYPE_MISMATCH,
                    "A condition must be boolean, but this is of type " + value.type()
                            + ". Compare it with something.");
        }
        return Expressions.cast(value, DataType.BOOLEAN);
    }

    private static Expr guarded(List<Expr> arguments) {
        Expr value = arguments.get(1);
        return Failures.canFail(value)
                ? Expressions.call("case", List.of(arguments.get(0), value, new Expr.Literal(null, value.type())))
                : value;
    }

    @Override
    public SqlSyntax getSyntax() {
        return SqlSyntax.FUNCTION;
    }

    /** Decorrelation needs no row for an empty group if all that is computed from its aggregates is null. */
    @Override
    public Supplier<Strong.Policy> getStrongPolicyInference() {
        boolean strict = Conditions.isStrict(getName()) || getName().startsWith("cast to ");
        return () -> strict ? Strong.Policy.ANY : Strong.Policy.AS_IS;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        List<DataType> types = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            types.add(Types.fromCalcite(validator.deriveType(scope, operand)));
        }
        return Types.toCalcite(resultType(call, types));
    }

    DataType resultType(SqlCall call, List<DataType> operandTypes) {
        List<Expr> arguments = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            DataType type = operandTypes.get(arguments.size());
            String name =
                    operand instanceof SqlIdentifier column ? ColumnNames.plain(Util.last(column.names)) : "(...)";
            arguments.add(Constant.valueOf(operand).orElse(new Expr.ColumnRef(arguments.size(), name, type)));
        }
        Parameters.infer(this, call.getOperandList(), arguments);
        return Problem.locating(call.getParserPosition(), () -> apply(arguments))
                .type();
    }
}
