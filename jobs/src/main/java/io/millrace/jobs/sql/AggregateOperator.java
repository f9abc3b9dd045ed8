package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.AggregateFunction;
import io.millrace.combiners.Aggregates;
import io.millrace.combiners.window.WindowFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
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
 * An aggregate or window function that is opaque to Calcite and takes its type from {@link Aggregates}. Its operands are
 * the arguments that are columns, then the condition of any FILTER. The operator itself holds all else.
 */
final class AggregateOperator extends SqlAggFunction {
    /** What OVER adds, but for the partition and the order. */
    record Window(Frame frame, boolean ignoreNulls) {}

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
            boolean filtered,
            @Nullable Window window) {
        /** Calcite tells operators apart by name. */
        String name() {
            StringBuilder name = new StringBuilder(function + " " + distinct + " " + filtered + " " + window);
            parameters.forEach((place, value) -> name.append(" " + place + " " + Constant.name(value)));
            return name.toString();
        }
    }

    private final Form form;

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

    /** A built-in aggregate of all rows. */
    static SqlNode node(String function, List<SqlNode> columns, SqlParserPos position) {
        return new AggregateOperator(new Form(function, null, false, Map.of(), false, null))
                .createCall(position, columns);
    }

    /** The first argument is always read as a column, as in {@code count(1)}. A later constant is a parameter. */
    static SqlNode node(
            String function,
            @Nullable AggregateFunction custom,
            boolean distinct,
            List<SqlNode> arguments,
            @Nullable SqlNode filter,
            @Nullable Window window,
            SqlParserPos position) {
        Map<Integer, Expr.Literal> parameters = new TreeMap<>();
        List<SqlNode> operands = new ArrayList<>();
        for (int place = 0; place < arguments.size(); place++) {
            SqlNode argument = arguments.get(place);
            boolean mayBeParameter = (place > 0 && !function.equals("grouping_id")) || function.equals("ntile");
            if (mayBeParameter && constant(function, place, argument).orElse(null) instanceof Expr.Literal constant) {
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
        return new AggregateOperator(new Form(function, custom, distinct, parameters, filter != null, window))
                .createCall(position, operands);
    }

    /** A query's parameter is a count or a fraction here, unless it is the default of lag or lead. */
    private static Optional<Expr> constant(String function, int place, SqlNode argument) {
        if (place == 2 && WindowFunctions.names().contains(function)) {
            return Constant.valueOf(argument);
        }
        return Parameters.expecting(
                WindowFunctions.names().contains(function) ? DataType.INT : DataType.DOUBLE, argument);
    }

    @Nullable
    Window window() {
        return form.window;
    }

    /** Whether this is {@code grouping} or {@code grouping_id}, which say what keys a row's grouping set lacks. */
    boolean isGroupingIndicator() {
        return form.custom == null && form.function.startsWith("grouping");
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
        return calciteType(types, call.getParserPosition());
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
        SqlParserPos position =
                binding instanceof SqlCallBinding call ? call.getCall().getParserPosition() : SqlParserPos.ZERO;
        return calciteType(binding.collectOperandTypes(), position);
    }

    private RelDataType calciteType(List<RelDataType> operandTypes, SqlParserPos position) {
        return Types.toCalcite(
                resultType(operandTypes.stream().map(Types::fromCalcite).toList(), position));
    }

    DataType resultType(List<DataType> operandTypes, SqlParserPos position) {
        if (isGroupingIndicator()) {
            return form.function.equals("grouping") ? DataType.TINYINT : DataType.BIGINT;
        }
        List<Expr.ColumnRef> operands = new ArrayList<>();
        for (DataType type : operandTypes) {
            operands.add(new Expr.ColumnRef(operands.size(), type.toString(), type));
        }
        return Problem.locating(
                position,
                () -> form.window == null
                        ? Aggregates.resultType(lower(operands))
                        : WindowFunctions.resultType(lower(operands)));
    }
}
