package io.millrace.columnar.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.type.DataType;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Single values as Java objects, for literals, messages and small results. Too slow for a loop over data.
 *
 * <p>Booleans are {@code Boolean}, all integers {@code Long}, floats {@code Float}, doubles {@code Double}, decimals
 * {@code BigDecimal}, strings {@code String}, binary {@code byte[]}, dates {@code LocalDate}, and both kinds of
 * timestamp {@code LocalDateTime} in UTC. A list is a {@code List}, a struct the {@code List} of its fields' values, and
 * a map a {@code Map} in the order stored.
 */
public final class Values {
    private static final long MICROS_PER_SECOND = 1_000_000;

    private Values() {}

    /** One value of a column of this type, or null. */
    public static @Nullable Object get(DataType type, Column column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        if (column instanceof NestedColumn nested) {
            return getNested(type, nested, row);
        }
        if (column instanceof DictionaryColumn coded) {
            return get(type, coded.dictionary(), coded.codes()[row]);
        }
        if (column instanceof BytesColumn plain) {
            byte[] value = Arrays.copyOfRange(plain.bytes(), plain.offsets()[row], plain.offsets()[row + 1]);
            return type.kind() == DataType.Kind.STRING ? new String(value, UTF_8) : value;
        }
        if (column instanceof WideColumn wide) {
            byte[] bigEndian = ByteBuffer.allocate(16)
                    .putLong(wide.high()[row])
                    .putLong(wide.low()[row])
                    .array();
            return new BigDecimal(new BigInteger(bigEndian), type.scale());
        }
        long value = ((LongColumn) column).values()[row];
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(value != 0);
            case FLOAT -> Float.valueOf((float) Double.longBitsToDouble(value));
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(value));
            case DECIMAL -> BigDecimal.valueOf(value, type.scale());
            case DATE -> LocalDate.ofEpochDay(value);
            case TIMESTAMP, TIMESTAMP_NTZ ->
                LocalDateTime.ofEpochSecond(
                        Math.floorDiv(value, MICROS_PER_SECOND),
                        (int) Math.floorMod(value, MICROS_PER_SECOND) * 1000,
                        ZoneOffset.UTC);
            default -> Long.valueOf(value);
        };
    }

    private static Object getNested(DataType type, NestedColumn column, int row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int element = column.offsets()[row]; element < column.offsets()[row + 1]; element++) {
            for (int child = 0; child < type.children().size(); child++) {
                values.add(
                        get(type.children().get(child).type(), column.children().get(child), element));
            }
        }
        if (type.kind() != DataType.Kind.MAP) {
            return values;
        }
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int key = 0; key < values.size(); key += 2) {
            entries.put(values.get(key), values.get(key + 1));
        }
        return entries;
    }

    /** The rows of a batch, each as a list of its values. */
    public static List<List<@Nullable Object>> rows(List<DataType> types, Batch batch) {
        List<List<@Nullable Object>> rows = new ArrayList<>(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            List<@Nullable Object> values = new ArrayList<>(types.size());
            for (int column = 0; column < types.size(); column++) {
                values.add(get(types.get(column), batch.column(column), row));
            }
            rows.add(values);
        }
        return rows;
    }

    /** A column of boxed values. Any {@code Number} serves for an integer or a floating-point value. */
    public static Column column(DataType type, List<? extends @Nullable Object> values) {
        if (type.isNested()) {
            return nestedColumn(type, values);
        }
        int size = values.size();
        boolean[] nulls = new boolean[size];
        boolean anyNull = false;
        long[] high = new long[size];
        long[] low = new long[size];
        int[] offsets = new int[size + 1];
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int row = 0; row < size; row++) {
            Object value = values.get(row);
            if (value == null) {
                nulls[row] = true;
                anyNull = true;
            } else if (type.isBytes()) {
                bytes.writeBytes(value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
            } else if (type.isDecimal()) {
                BigInteger unscaled =
                        ((BigDecimal) value).setScale(type.scale()).unscaledValue();
                high[row] = unscaled.shiftRight(64).longValue();
                low[row] = unscaled.longValue();
            } else {
                low[row] = toLong(type, value);
            }
            offsets[row + 1] = bytes.size();
        }
        boolean[] flags = anyNull ? nulls : null;
        if (type.isBytes()) {
            return new BytesColumn(size, bytes.toByteArray(), offsets, flags);
        }
        return type.isWide() ? new WideColumn(size, high, low, flags).narrowed() : new LongColumn(size, low, flags);
    }

    private static Column nestedColumn(DataType type, List<? extends @Nullable Object> values) {
        int width = type.children().size();
        boolean[] nulls = new boolean[values.size()];
        int[] offsets = new int[values.size() + 1];
        List<@Nullable Object> parts = new ArrayList<>();
        for (int row = 0; row < values.size(); row++) {
            Object value = values.get(row);
            int elements = 0;
            if (value instanceof Map<?, ?> map) {
                elements = map.size();
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    parts.add(entry.getKey());
                    parts.add(entry.getValue());
                }
            } else if (value != null) {
                List<?> list = (List<?>) value;
                elements = type.kind() == DataType.Kind.STRUCT ? 1 : list.size();
                parts.addAll(list);
            }
            nulls[row] = value == null;
            offsets[row + 1] = offsets[row] + elements;
        }
        List<Column> children = new ArrayList<>();
        for (int child = 0; child < width; child++) {
            List<@Nullable Object> ofChild = new ArrayList<>();
            for (int part = child; part < parts.size(); part += width) {
                ofChild.add(parts.get(part));
            }
            children.add(column(type.children().get(child).type(), ofChild));
        }
        return new NestedColumn(values.size(), offsets, children, nulls);
    }

    private static long toLong(DataType type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case FLOAT -> Double.doubleToRawLongBits(((Number) value).floatValue());
            case DOUBLE -> Double.doubleToRawLongBits(((Number) value).doubleValue());
            case DATE -> ((LocalDate) value).toEpochDay();
            case TIMESTAMP, TIMESTAMP_NTZ -> {
                Instant instant = ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
                yield instant.getEpochSecond() * MICROS_PER_SECOND + instant.getNano() / 1000;
            }
            default -> ((Number) value).longValue();
        };
    }
}
