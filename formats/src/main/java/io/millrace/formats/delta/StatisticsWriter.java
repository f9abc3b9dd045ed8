package io.millrace.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.DeclaredColumn;
import io.millrace.formats.parquet.read.FileStatistics;
import java.io.IOException;
import java.io.StringWriter;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Spells a new file's statistics for the log. A bound that other readers might take wrongly is left out. */
final class StatisticsWriter {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();
    private static final DateTimeFormatter MILLISECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

    private StatisticsWriter() {}

    /** @param indexed which columns get statistics, by their position */
    static String write(List<DeclaredColumn> columns, IntPredicate indexed, FileStatistics statistics)
            throws IOException {
        Map<String, Object> lows = new LinkedHashMap<>();
        Map<String, Object> highs = new LinkedHashMap<>();
        Map<String, Object> nulls = new LinkedHashMap<>();
        statistics.columns().forEach((position, bounds) -> {
            DeclaredColumn column = columns.get(position);
            if (indexed.test(position)) {
                Object low = spell(column.type(), bounds.min(), false);
                Object high = spell(column.type(), bounds.max(), true);
                if (low != null && high != null) {
                    lows.put(column.storedName(), low);
                    highs.put(column.storedName(), high);
                }
                if (bounds.nulls() >= 0) {
                    nulls.put(column.storedName(), bounds.nulls());
                }
            }
        });
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            json.writeStartObject();
            json.writeNumberField("numRecords", statistics.rows());
            writeValues(json, "minValues", lows);
            writeValues(json, "maxValues", highs);
            writeValues(json, "nullCount", nulls);
            json.writeEndObject();
        }
        return text.toString();
    }

    private static void writeValues(JsonGenerator json, String name, Map<String, Object> values) throws IOException {
        json.writeObjectFieldStart(name);
        for (Map.Entry<String, Object> value : values.entrySet()) {
            json.writeObjectField(value.getKey(), value.getValue());
        }
        json.writeEndObject();
    }

    private static @Nullable Object spell(DataType type, @Nullable Object bound, boolean upper) {
        if (bound instanceof byte[] bytes) {
            String text = new String(bytes, UTF_8);
            return type.kind() == DataType.Kind.STRING && Arrays.equals(bytes, text.getBytes(UTF_8)) ? text : null;
        }
        if (bound instanceof LocalDate date) {
            return hasFourDigits(date.getYear()) ? date.toString() : null;
        }
        if (bound instanceof LocalDateTime time) {
            LocalDateTime rounded = (upper ? time.plusNanos(999_999) : time).truncatedTo(ChronoUnit.MILLIS);
            return hasFourDigits(rounded.getYear())
                    ? MILLISECONDS.format(rounded) + (type.kind() == DataType.Kind.TIMESTAMP ? "Z" : "")
                    : null;
        }
        if (bound instanceof Number number && type.isFloating()) {
            // Adding zero turns -0.0 into 0.0. A float's exact value is right also once the column is made a double.
            return Double.isFinite(number.doubleValue()) ? Double.valueOf(number.doubleValue() + 0.0) : null;
        }
        return bound instanceof Number ? bound : null;
    }

    private static boolean hasFourDigits(int year) {
        return year >= 1 && year <= 9999;
    }
}
