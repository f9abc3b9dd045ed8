package io.millrace.benchmarks.served;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A checksum of a result's rows that ignores their order, except in the columns by which they must be sorted. */
final class RowChecksum {
    private static final int DOUBLE_PLACES = 6;
    private static final int LONG_DIGITS = 18;
    /** From here on, multiplying a double would blur its last place. */
    private static final double LEAST_COARSE_DOUBLE = 1e9;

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
        } else if (value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte) {
            return hashNumber(((Number) value).longValue(), 0);
        } else if (value instanceof Double fraction && Double.isFinite(fraction)) {
            return Math.abs(fraction) < LEAST_COARSE_DOUBLE
                    ? hashNumber(Math.round(fraction * Math.pow(10, DOUBLE_PLACES)), DOUBLE_PLACES)
                    : hash(BigDecimal.valueOf(fraction).setScale(DOUBLE_PLACES, RoundingMode.HALF_UP));
        } else if (value instanceof BigDecimal number) {
            return hashDecimal(number);
        }
        return hashBytes(ByteBuffer.wrap(
                value instanceof byte[] bytes ? bytes : value.toString().getBytes(UTF_8)));
    }

    /** The {@link #hash} of an integer or a decimal, from its digits and a scale that is not negative. */
    static long hashNumber(long unscaled, int scale) {
        long digits = unscaled;
        int places = scale;
        for (; places > 0 && digits % 10 == 0; places--) {
            digits /= 10;
        }
        return mix(mix(digits) + places);
    }

    /** The {@link #hash} of binary data, or of a string from its UTF-8. */
    static long hashBytes(ByteBuffer bytes) {
        long length = bytes.remaining();
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return mix(length << Integer.SIZE | checksum.getValue());
    }

    private static long hashDecimal(BigDecimal number) {
        BigDecimal shortest = number.precision() <= LONG_DIGITS ? number : number.stripTrailingZeros();
        shortest = shortest.setScale(Math.max(0, shortest.scale()));
        BigInteger digits = shortest.unscaledValue();
        return digits.bitLength() < Long.SIZE
                ? hashNumber(digits.longValue(), shortest.scale())
                : mix(hashBytes(ByteBuffer.wrap(digits.toByteArray())) + shortest.scale());
    }

    private static long mix(long value) {
        return new SplittableRandom(value).nextLong();
    }
}
