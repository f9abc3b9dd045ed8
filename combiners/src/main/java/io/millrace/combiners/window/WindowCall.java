package io.millrace.combiners.window;

import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import java.io.Serializable;

/**
 * One window function of a query.
 *
 * @param call any aggregate, or one of {@code row_number rank dense_rank percent_rank cume_dist ntile(n) lag(value,
 *     offset, default) lead(value, offset, default) first_value(value) last_value(value) nth_value(value, n)}. Its
 *     arguments are input columns or literals; {@code n} and {@code offset} are literals
 * @param frame ignored by the ranking functions, {@code lag} and {@code lead}
 * @param ignoreNulls whether a function that picks a row's value passes over nulls
 * @param type of the result
 */
public record WindowCall(AggregateCall call, WindowFrame frame, boolean ignoreNulls, DataType type)
        implements Serializable {
    @Override
    public String toString() {
        return call + (ignoreNulls ? " IGNORE NULLS" : "");
    }
}
