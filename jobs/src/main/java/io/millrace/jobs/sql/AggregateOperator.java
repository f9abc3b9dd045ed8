package io.millrace.jobs.sql;

import io.millrace.combiners.Aggregates;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/** An aggregate that is opaque to Calcite and takes its type from {@link Aggregates}. */
final class AggregateOperator extends SqlAggFunction {
    AggregateOperator(String name) {
        super(
                name,
                null,
                SqlKind.OTHER_FUNCTION,
                binding -> resultType(name, binding.collectOperandTypes()),
                null,
                null,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        SqlValidatorScope operandScope = scope.getOperandScope(call);
        List<RelDataType> types = call.getOperandList().stream()
                .map(operand -> validator.deriveType(operandScope, operand))
                .toList();
        return Problem.locating(call.getParserPosition(), () -> resultType(getName(), types));
    }

    private static RelDataType resultType(String name, List<RelDataType> argumentTypes) {
        return Types.toCalcite(Aggregates.resultType(
                name, argumentTypes.stream().map(Types::fromCalcite).toList()));
    }
}
