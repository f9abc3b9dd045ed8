package io.millrace.combiners;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments or the state of an {@link AggregateFunction}: immutable values, boxed as {@link Values} boxes them. */
public final class Tuple {
    private final @Nullable Object[] values;

    private Tuple(@Nullable Object[] values) {
        this.values = values;
    }

    /** These values, any of which may be null. */
    public static Tuple of(@Nullable Object... values) {
        return new Tuple(values.clone());
    }

    static Tuple ofRow(List<DataType> types, List<Column> columns, int row) {
        @Nullable Object[] values = new Object[types.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = Values.get(types.get(index), columns.get(index), row);
        }
        return new Tuple(values);
    }

    /** The number of values. */
    public int size() {
        return values.length;
    }

    /** The value at this position, counted from 0. */
    public @Nullable Object get(int index) {
        return values[index];
    }

    /** A value that is not null, such as a {@code String} or a {@code BigDecimal}. */
    public <T> T get(int index, Class<T> type) {
        return type.cast(requireNonNull(values[index], "the value is null"));
    }

    /** Any number, as a long. */
    public long getLong(int index) {
        return get(index, Number.class).longValue();
    }

    /** Any number, as a double. */
    public double getDouble(int index) {
        return get(index, Number.class).doubleValue();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tuple tuple && Arrays.deepEquals(values, tuple.values);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(values);
    }

    @Override
    public String toString() {
        return Arrays.deepToString(values);
    }
}
