package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.AggregateFunction;
import io.millrace.combiners.Aggregates;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate that is opaque to Calcite and takes its type from {@link Aggregates}. Its operands are the arguments
 * that are columns, then the condition of any FILTER. The operator itself holds DISTINCT and the constant parameters.
 */
final class AggregateOperator extends SqlAggFunction {
    private final Form form;

    /**
     * All of a call but its operands.
     *
     * @param parameters the arguments that are constants, by their place
     */
    private record Form(
            String function,
            @Nullable AggregateFunction custom,
            boolean distinct,
            Map<Integer, Expr.Literal> parameters,
            boolean filtered) {
        /** Calcite tells operators apart by name. */
        String name() {
            StringBuilder name = new StringBuilder(function + " " + distinct + " " + filtered);
            parameters.forEach((place, value) -> name.append(" " + place + " " + Constant.name(value)));
            return name.toString();
        }
    }

    private AggregateOperator(Form form) {
        super(
                form.name(),
                null,
                SqlKind.OTHER_FUNCTION,
                null,
                null,
                null,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
        this.form = form;
    }

    /** The first argument is always read as a column, as in {@code count(1)}. A later constant is a parameter. */
    static SqlNode node(
            String function,
            @Nullable AggregateFunction custom,
            boolean distinct,
            List<SqlNode> arguments,
            @Nullable SqlNode filter,
            SqlParserPos position) {
        Map<Integer, Expr.Literal> parameters = new TreeMap<>();
        List<SqlNode> operands = new ArrayList<>();
        for (int place = 0; place < arguments.size(); place++) {
            SqlNode argument = arguments.get(place);
            if (place > 0 && Constant.valueOf(argument).orElse(null) instanceof Expr.Literal constant) {
                parameters.put(place, constant);
            } else if (filter != null && argument instanceof SqlCall) {
                operands.add(ScalarOperator.GUARDED.node(List.of(filter, argument), position));
            } else {
                operands.add(argument);
            }
        }
        if (filter != null) {
            operands.add(filter);
        }
        return new AggregateOperator(new Form(function, custom, distinct, parameters, filter != null))
                .createCall(position, operands);
    }

    /** Our form of a call, given the column that holds each operand. */
    @SuppressWarnings("NullAway") // It misses the annotation on the filter, whose type is a nested one in another jar.
    AggregateCall lower(List<Expr.ColumnRef> operands) {
        List<Expr> arguments = new ArrayList<>(operands.subList(0, operands.size() - (form.filtered ? 1 : 0)));
        form.parameters.forEach(arguments::add);
        Expr.ColumnRef filter = form.filtered ? operands.get(operands.size() - 1) : null;
        return new AggregateCall(form.function, arguments, form.distinct, filter, form.custom);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        SqlValidatorScope operandScope = scope.getOperandScope(call);
        List<RelDataType> types = call.getOperandList().stream()
                .map(operand -> validator.deriveType(operandScope, operand))
                .toList();
        return Problem.locating(call.getParserPosition(), () -> resultType(types));
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
        return resultType(binding.collectOperandTypes());
    }

    private RelDataType resultType(List<RelDataType> operandTypes) {
        List<Expr.ColumnRef> operands = new ArrayList<>();
        for (RelDataType operandType : operandTypes) {
            DataType type = Types.fromCalcite(operandType);
            operands.add(new Expr.ColumnRef(operands.size(), type.toString(), type));
        }
        return Types.toCalcite(Aggregates.resultType(lower(operands)));
    }
}
