package io.millrace.columnar.expr;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** A call's arguments for one batch, and the rows whose result is null. Values in those rows are arbitrary. */
final class Operands {
    private static final int MAX_SHOWN_CHARS = 120;

    private final Expr.Call call;
    private final Column[] columns;
    private final int size;
    private boolean @Nullable [] nulls;
    private boolean ownsNulls;

    /** Appends the value of one row. */
    @FunctionalInterface
    interface RowWriter {
        void write(int row, TextBuilder out);
    }

    Operands(Expr.Call call, Column[] columns, int size, boolean @Nullable [] nulls) {
        this.call = call;
        this.columns = columns;
        this.size = size;
        this.nulls = nulls;
    }

    String function() {
        return call.function();
    }

    int size() {
        return size;
    }

    int count() {
        return columns.length;
    }

    DataType resultType() {
        return call.type();
    }

    DataType type(int argument) {
        return call.arguments().get(argument).type();
    }

    Column column(int argument) {
        return columns[argument];
    }

    long[] longs(int argument) {
        return ((LongColumn) columns[argument]).values();
    }

    /** The value of an optional integer argument. */
    long longOr(int argument, int row, long absent) {
        return argument < columns.length ? longs(argument)[row] : absent;
    }

    /** An optional text argument. */
    Text textOr(int argument, String absent) {
        if (argument < columns.length) {
            return text(argument);
        }
        BytesColumn entry = (BytesColumn) Values.column(DataType.STRING, List.of(absent));
        return new Text(new DictionaryColumn(size, new int[size], entry, null));
    }

    double doubleAt(int argument, int row) {
        return ((LongColumn) columns[argument]).doubleAt(row);
    }

    Text text(int argument) {
        return new Text(columns[argument]);
    }

    boolean @Nullable [] nulls() {
        return nulls;
    }

    boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    /** Makes a row's result null, and returns a value to store under it. */
    long setNull(int row) {
        if (nulls == null || !ownsNulls) {
            nulls = nulls == null ? new boolean[size] : Arrays.copyOf(nulls, size);
            ownsNulls = true;
        }
        nulls[row] = true;
        return 0;
    }

    LongColumn result(long[] values) {
        return new LongColumn(size, values, nulls);
    }

    /** Computes each row that is not null. The call a row is not inlined, so the cheapest kernels loop themselves. */
    LongColumn mapLongs(IntToLongFunction function) {
        long[] values = new long[size];
        for (int row = 0; row < size; row++) {
            if (!isNull(row)) {
                try {
                    values[row] = function.applyAsLong(row);
                } catch (ArithmeticException | DateTimeException outOfRange) {
                    overflow(row);
                }
            }
        }
        return result(values);
    }

    BytesColumn mapText(RowWriter writer) {
        TextBuilder out = new TextBuilder(size);
        for (int row = 0; row < size; row++) {
            if (!isNull(row)) {
                writer.write(row, out);
            }
            out.endRow();
        }
        return out.build(nulls);
    }

    /** Fails, except that TRY_CAST gives null. */
    long overflow(int row) {
        String advice = call.function().equals("cast")
                ? "Choose a wider type, or use TRY_CAST to get NULL."
                : "CAST to a wider type first, or filter such rows out.";
        return reject(ErrorCode.ARITHMETIC_OVERFLOW, row, "overflows " + call.type(), advice);
    }

    /** Fails, except that TRY_CAST gives null. */
    long malformed(int row) {
        return reject(
                ErrorCode.INVALID_CAST,
                row,
                "finds no valid " + call.type(),
                "Correct the value, or use TRY_CAST to get NULL.");
    }

    MillraceException divisionByZero(int row) {
        return failure(
                ErrorCode.DIVIDE_BY_ZERO,
                row,
                "divides by zero",
                "Divide by nullif(" + call.arguments().get(1) + ", 0) to get NULL.");
    }

    MillraceException invalid(int row, String advice) {
        return failure(ErrorCode.INVALID_ARGUMENT, row, "is not defined", advice);
    }

    private long reject(ErrorCode code, int row, String problem, String advice) {
        if (call.function().equals("try_cast")) {
            return setNull(row);
        }
        throw failure(code, row, problem, advice);
    }

    private MillraceException failure(ErrorCode code, int row, String problem, String advice) {
        List<String> shown = new ArrayList<>();
        for (int argument = 0; argument < columns.length; argument++) {
            DataType type = type(argument);
            String value = new Expr.Literal(Values.get(type, columns[argument], row), type).toString();
            shown.add(value.length() > MAX_SHOWN_CHARS ? value.substring(0, MAX_SHOWN_CHARS) + "..." : value);
        }
        return new MillraceException(
                code, call + " " + problem + " for " + String.join(" and ", shown) + ". " + advice);
    }
}
