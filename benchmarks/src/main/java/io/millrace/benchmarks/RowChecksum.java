package io.millrace.benchmarks;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** A checksum of a result's rows that ignores their order, except in the columns by which they must be sorted. */
final class RowChecksum {
    private static final int DOUBLE_PLACES = 6;

    private final List<String> order;
    private long ofRows;
    private long ofOrder;

    RowChecksum(List<String> order) {
        this.order = order;
    }

    /** Takes the {@link #hash} of the value at each position. */
    void add(List<String> columns, IntToLongFunction hashes) {
        long row = 0;
        for (int column = 0; column < columns.size(); column++) {
            row += mix(31 * hashes.applyAsLong(column) + columns.get(column).hashCode());
        }
        ofRows += mix(row);
        for (String column : order) {
            ofOrder = mix(ofOrder + hashes.applyAsLong(columns.indexOf(column)));
        }
    }

    long value() {
        return ofRows + ofOrder;
    }

    /**
     * The same for a value as either engine's client gives it. A struct, a list or a map is an unordered collection, without
     * its nulls, and dates and times are their days and microseconds.
     */
    static long hash(@Nullable Object value) {
        if (value == null) {
            return 0;
        } else if (value instanceof Map<?, ?> struct) {
            return hash(struct.values());
        } else if (value instanceof Collection<?> elements) {
            return mix(1 + elements.stream().mapToLong(RowChecksum::hash).sum());
        } else if (value instanceof LocalDate date) {
            return hash(date.toEpochDay());
        } else if (value instanceof Instant time) {
            return hash(ChronoUnit.MICROS.between(Instant.EPOCH, time));
        } else if (value instanceof LocalDateTime time) {
            return hash(time.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Double fraction && Double.isFinite(fraction)) {
            return hash(BigDecimal.valueOf(fraction).setScale(DOUBLE_PLACES, RoundingMode.HALF_UP));
        }
        String text = value instanceof BigDecimal number
                ? number.stripTrailingZeros().toPlainString()
                : value instanceof byte[] bytes ? Arrays.toString(bytes) : value.toString();
        return mix(1L + text.hashCode());
    }

    private static long mix(long value) {
        return new SplittableRandom(value).nextLong();
    }
}
