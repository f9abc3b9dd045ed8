package io.millrace.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.DeclaredColumn;
import io.millrace.formats.parquet.read.ColumnBounds;
import io.millrace.formats.parquet.read.FileStatistics;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the statistics in a log. Writers cut and round bounds, so each is widened by as much as any of them may have
 * taken off. What cannot be understood counts as unknown.
 */
final class StatisticsReader {
    private static final JsonFactory JSON = new JsonFactory();

    /** Some writers pass a decimal through a double, which keeps this many digits. */
    private static final int EXACT_DIGITS = 15;

    private final List<DeclaredColumn> columns;
    private final Map<String, Integer> positions = new HashMap<>();
    private final boolean typesWiden;

    /** @param typesWiden whether a double's bounds may have been written when it was a float */
    StatisticsReader(List<DeclaredColumn> columns, IntPredicate wanted, boolean typesWiden) {
        this.columns = columns;
        this.typesWiden = typesWiden;
        for (int column = 0; column < columns.size(); column++) {
            if (wanted.test(column) && !columns.get(column).type().isNested()) {
                positions.put(columns.get(column).storedName(), column);
            }
        }
    }

    FileStatistics read(@Nullable String json) {
        if (json == null) {
            return FileStatistics.UNKNOWN;
        }
        try (JsonParser parser = JSON.createParser(json)) {
            long rows = -1;
            Map<String, Map<Integer, String>> parts = new HashMap<>();
            parser.nextToken();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                if (value == JsonToken.START_OBJECT) {
                    parts.put(key, readValues(parser));
                } else if (key.equals("numRecords") && value == JsonToken.VALUE_NUMBER_INT) {
                    rows = parser.getLongValue();
                }
                parser.skipChildren();
            }
            Map<Integer, ColumnBounds> bounds = new HashMap<>();
            for (int column : positions.values()) {
                DataType type = columns.get(column).type();
                String nulls = parts.getOrDefault("nullCount", Map.of()).get(column);
                bounds.put(
                        column,
                        new ColumnBounds(
                                bound(
                                        type,
                                        parts.getOrDefault("minValues", Map.of())
                                                .get(column),
                                        -1),
                                bound(
                                        type,
                                        parts.getOrDefault("maxValues", Map.of())
                                                .get(column),
                                        1),
                                nulls == null ? -1 : Long.parseLong(nulls)));
            }
            return new FileStatistics(rows, bounds);
        } catch (IOException | NumberFormatException malformed) {
            return FileStatistics.UNKNOWN;
        }
    }

    private Map<Integer, String> readValues(JsonParser parser) throws IOException {
        Map<Integer, String> values = new HashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken value = parser.nextToken();
            Integer column = positions.get(name);
            if (column != null && value.isScalarValue() && value != JsonToken.VALUE_NULL) {
                values.put(column, parser.getText());
            }
            parser.skipChildren();
        }
        return values;
    }

    /** @param side -1 for a lower bound, 1 for an upper one */
    private @Nullable Object bound(DataType type, @Nullable String text, int side) {
        if (text == null) {
            return null;
        }
        try {
            return switch (type.kind()) {
                case TINYINT, SMALLINT, INT, BIGINT -> Long.valueOf(text);
                case FLOAT, DOUBLE -> real(type, Double.parseDouble(text), side);
                case DECIMAL -> decimal(type, new BigDecimal(text), side);
                case STRING -> string(text, side);
                case DATE -> LocalDate.parse(text);
                case TIMESTAMP ->
                    time(
                            OffsetDateTime.parse(text)
                                    .withOffsetSameInstant(ZoneOffset.UTC)
                                    .toLocalDateTime(),
                            side);
                case TIMESTAMP_NTZ -> time(LocalDateTime.parse(text), side);
                default -> null;
            };
        } catch (NumberFormatException | DateTimeException unusable) {
            return null;
        }
    }

    private @Nullable Double real(DataType type, double value, int side) {
        if (!Double.isFinite(value)) {
            return null;
        }
        return type.kind() == DataType.Kind.FLOAT || typesWiden
                ? value + side * (double) Math.ulp((float) value)
                : value;
    }

    private static BigDecimal decimal(DataType type, BigDecimal value, int side) {
        return type.precision() <= EXACT_DIGITS
                ? value
                : value.add(value.abs().scaleByPowerOfTen(-EXACT_DIGITS).multiply(BigDecimal.valueOf(side)));
    }

    /** A bound may be the start of a longer value, even to half a character. No UTF-8 has the byte 0xFF. */
    private static byte[] string(String text, int side) {
        byte[] start = text.codePoints()
                .takeWhile(letter -> Character.getType(letter) != Character.SURROGATE && letter != '\uFFFD')
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString()
                .getBytes(UTF_8);
        if (side < 0) {
            return start;
        }
        byte[] above = Arrays.copyOf(start, start.length + 1);
        above[start.length] = (byte) 0xFF;
        return above;
    }

    /** Times are cut to milliseconds. Zones had offsets with seconds until 1972, and those are left out too. */
    private static LocalDateTime time(LocalDateTime value, int side) {
        return value.getYear() <= 1972
                ? value.plusMinutes(side).plusNanos(side * 1_000_000L)
                : value.plusNanos(side * 1_000_000L);
    }
}
