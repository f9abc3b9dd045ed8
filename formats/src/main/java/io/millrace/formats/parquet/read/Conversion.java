package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.HalfFloats;
import io.millrace.formats.MalformedException;
import io.millrace.formats.Widening;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Turns the stored values of one chunk into values of the table's type. For most columns there is nothing to do. */
final class Conversion {
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final long MILLIS_PER_DAY = 86_400_000L;
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
    private static final long FIRST_GREGORIAN_DAY = -141_427;

    private final StoredColumn stored;
    private final DataType type;
    private @Nullable Column convertedDictionary;

    Conversion(StoredColumn stored, DataType type) {
        this.stored = stored;
        this.type = type;
    }

    /** Takes over a column that a {@link ValueDecoder} has just made, and may change its arrays. */
    Column apply(Column raw) {
        if (type.isBytes() && !stored.meaning().isSpelled()) {
            return raw;
        }
        if (raw instanceof DictionaryColumn coded) {
            if (convertedDictionary == null) {
                convertedDictionary = apply(coded.dictionary());
            }
            Column values = convertedDictionary.gather(coded.codes(), 0, coded.size());
            return values.withNulls(coded.nulls());
        }
        Column values = switch (stored.meaning()) {
            case ITSELF -> raw;
            case UNSIGNED -> fromUnsigned((LongColumn) raw);
            case MILLIS -> fromMillis((LongColumn) raw);
            case NANOS -> fromNanos((LongColumn) raw);
            case INT96 -> fromInt96((BytesColumn) raw);
            case HALF_FLOAT -> fromHalfFloats((BytesColumn) raw);
            case BIG_ENDIAN -> fromBigEndian((BytesColumn) raw);
            case TIME_OF_DAY, INTERVAL, HUGE_DECIMAL -> Spelled.text(stored, raw);
        };
        if (stored.julian()) {
            moveToGregorian((LongColumn) values);
        }
        Column widened = Widening.apply(values, stored.type(), type);
        MalformedException.check(type.isWide() || !(widened instanceof WideColumn), "a decimal has too many digits");
        return widened;
    }

    private Column fromUnsigned(LongColumn column) {
        long[] values = column.values();
        if (stored.width() == Long.BYTES) {
            return new WideColumn(column.size(), new long[column.size()], values, column.nulls()).narrowed();
        }
        for (int row = 0; row < column.size(); row++) {
            values[row] &= 0xFFFF_FFFFL;
        }
        return column;
    }

    private Column fromMillis(LongColumn column) {
        long[] values = column.values();
        for (int row = 0; row < column.size(); row++) {
            if (values[row] > Long.MAX_VALUE / 1000 || values[row] < Long.MIN_VALUE / 1000) {
                throw new MillraceException(
                        ErrorCode.ARITHMETIC_OVERFLOW,
                        "Column \"" + stored.name() + "\" holds a timestamp of " + values[row]
                                + " ms, which is beyond the range of microseconds. Correct it or leave the column out.");
            }
            values[row] *= 1000;
        }
        return column;
    }

    private static Column fromNanos(LongColumn column) {
        long[] values = column.values();
        for (int row = 0; row < column.size(); row++) {
            values[row] = Math.floorDiv(values[row], 1000);
        }
        return column;
    }

    private static Column fromInt96(BytesColumn column) {
        long[] micros = new long[column.size()];
        for (int row = 0; row < micros.length; row++) {
            if (!column.isNull(row)) {
                int at = column.offsets()[row];
                long day = Bytes.getInt(column.bytes(), at + 8) - JULIAN_DAY_OF_EPOCH;
                // Spark's arithmetic wraps when it writes the most distant timestamps, and this wraps back.
                micros[row] = day * MICROS_PER_DAY + Math.floorDiv(Bytes.getLong(column.bytes(), at), 1000);
            }
        }
        return new LongColumn(micros.length, micros, column.nulls());
    }

    private static Column fromHalfFloats(BytesColumn column) {
        long[] doubles = new long[column.size()];
        for (int row = 0; row < doubles.length; row++) {
            short bits = (short) Bytes.getInt(column.bytes(), column.offsets()[row]);
            doubles[row] = Double.doubleToLongBits(HalfFloats.toFloat(bits));
        }
        return new LongColumn(doubles.length, doubles, column.nulls());
    }

    private Column fromBigEndian(BytesColumn column) {
        byte[] bytes = column.bytes();
        int[] offsets = column.offsets();
        long[] low = new long[column.size()];
        if (stored.width() > 0 && stored.width() <= Long.BYTES) {
            int width = stored.width();
            for (int row = 0; row < low.length; row++) {
                low[row] = signedBigEndian(bytes, offsets[row], width);
            }
            return new LongColumn(low.length, low, column.nulls());
        }
        long[] high = new long[low.length];
        boolean sound = true;
        for (int row = 0; row < low.length; row++) {
            int end = offsets[row + 1];
            int length = Math.min(end - offsets[row], 2 * Long.BYTES);
            if (length > Long.BYTES) {
                high[row] = signedBigEndian(bytes, end - length, length - Long.BYTES);
                low[row] = signedBigEndian(bytes, end - Long.BYTES, Long.BYTES);
            } else if (length > 0) {
                low[row] = signedBigEndian(bytes, end - length, length);
                high[row] = low[row] >> 63;
            }
            for (int at = offsets[row]; at < end - length; at++) {
                sound &= bytes[at] == high[row] >> 63;
            }
        }
        Column values = new WideColumn(low.length, high, low, column.nulls()).narrowed();
        MalformedException.check(
                sound && (stored.type().isWide() || values instanceof LongColumn), "a decimal has too many digits");
        return values;
    }

    private static long signedBigEndian(byte[] padded, int at, int length) {
        return Long.reverseBytes(Bytes.getLong(padded, at)) >> (64 - 8 * length);
    }

    /** Keeps the year, month and day that the writer meant. */
    private void moveToGregorian(LongColumn column) {
        long unitsPerDay = stored.type().kind() == DataType.Kind.DATE ? 1 : MICROS_PER_DAY;
        long[] values = column.values();
        for (int row = 0; row < column.size(); row++) {
            if (values[row] < FIRST_GREGORIAN_DAY * unitsPerDay) {
                long day = Math.floorDiv(values[row], unitsPerDay);
                values[row] += (gregorianDay(day) - day) * unitsPerDay;
            }
        }
    }

    private static long gregorianDay(long julianDay) {
        Calendar julian = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
        julian.setTimeInMillis(julianDay * MILLIS_PER_DAY);
        int yearOfEra = julian.get(Calendar.YEAR);
        int year = julian.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - yearOfEra : yearOfEra;
        return LocalDate.of(year, julian.get(Calendar.MONTH) + 1, 1).toEpochDay() + julian.get(Calendar.DATE) - 1;
    }
}
