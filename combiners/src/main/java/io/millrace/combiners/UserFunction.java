package io.millrace.combiners;

import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An {@link AggregateFunction} for given argument types. It holds the function to its word, and names it in failures. */
final class UserFunction {
    private final AggregateFunction function;
    private final DataType resultType;
    private final List<DataType> stateTypes;

    UserFunction(AggregateFunction function, List<DataType> argumentTypes) {
        this.function = function;
        try {
            resultType = function.resultType(argumentTypes);
            stateTypes = List.copyOf(function.stateTypes(argumentTypes));
        } catch (RuntimeException refusal) {
            throw new MillraceException(
                    ErrorCode.TYPE_MISMATCH,
                    "The aggregate " + function.name() + " does not take " + argumentTypes + ": " + refusal,
                    refusal);
        }
        if (argumentTypes.isEmpty()
                || resultType.isNested()
                || Stream.concat(argumentTypes.stream(), stateTypes.stream()).anyMatch(DataType::isNested)) {
            throw new MillraceException(
                    ErrorCode.TYPE_MISMATCH,
                    "The aggregate " + function.name() + " needs at least one argument, and its arguments, state and"
                            + " result cannot be lists, maps or structs.");
        }
    }

    DataType resultType() {
        return resultType;
    }

    List<DataType> stateTypes() {
        return stateTypes;
    }

    Tuple start(Tuple arguments) {
        try {
            return checked(function.start(arguments));
        } catch (RuntimeException failure) {
            throw failed("start", failure);
        }
    }

    Tuple merge(Tuple left, Tuple right) {
        try {
            return checked(function.merge(left, right));
        } catch (RuntimeException failure) {
            throw failed("merge", failure);
        }
    }

    @Nullable
    Object finish(Tuple state) {
        try {
            Object result = function.finish(state);
            check(resultType, result);
            return result;
        } catch (RuntimeException failure) {
            throw failed("finish", failure);
        }
    }

    private Tuple checked(Tuple state) {
        if (state.size() != stateTypes.size()) {
            throw new IllegalStateException("it gave " + state.size() + " values for the state " + stateTypes);
        }
        for (int index = 0; index < state.size(); index++) {
            check(stateTypes.get(index), state.get(index));
        }
        return state;
    }

    /** A column would silently cut what does not fit, and only on the way through a shuffle. */
    private static void check(DataType type, @Nullable Object value) {
        if (value != null && !holds(type, value)) {
            throw new IllegalStateException(
                    "it gave the " + value.getClass().getSimpleName() + " " + value + ", which is no " + type);
        }
    }

    private static boolean holds(DataType type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> value instanceof Boolean;
            case TINYINT -> isInteger(value, Byte.SIZE);
            case SMALLINT -> isInteger(value, Short.SIZE);
            case INT -> isInteger(value, Integer.SIZE);
            case BIGINT -> isInteger(value, Long.SIZE);
            case FLOAT, DOUBLE -> value instanceof Number;
            case DECIMAL -> value instanceof BigDecimal decimal && fits(decimal, type);
            case STRING -> value instanceof String;
            case BINARY -> value instanceof byte[];
            case DATE -> value instanceof LocalDate;
            case TIMESTAMP, TIMESTAMP_NTZ -> value instanceof LocalDateTime;
            case NULL, LIST, MAP, STRUCT -> false;
        };
    }

    private static boolean isInteger(Object value, int bits) {
        if (!(value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte)) {
            return false;
        }
        long number = ((Number) value).longValue();
        return number >> (bits - 1) == number >> 63;
    }

    private static boolean fits(BigDecimal decimal, DataType type) {
        BigDecimal scaled = decimal.setScale(type.scale(), RoundingMode.DOWN);
        return scaled.compareTo(decimal) == 0 && scaled.precision() <= type.precision();
    }

    private MillraceException failed(String method, RuntimeException failure) {
        return new MillraceException(
                ErrorCode.INVALID_ARGUMENT,
                "The aggregate " + function.name() + " failed in "
                        + function.getClass().getName() + "." + method + ": " + failure,
                failure);
    }
}
