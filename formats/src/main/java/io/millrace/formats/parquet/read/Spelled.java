package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values of the logical types that we have no equal of, as text that loses nothing. */
final class Spelled {
    private static final int MONTHS_AT = 0;
    private static final int DAYS_AT = 4;
    private static final int MILLIS_AT = 8;

    private Spelled() {}

    static Column text(StoredColumn stored, Column raw) {
        List<@Nullable String> texts = new ArrayList<>(raw.size());
        for (int row = 0; row < raw.size(); row++) {
            texts.add(raw.isNull(row) ? null : text(stored, raw, row));
        }
        return Values.column(DataType.STRING, texts);
    }

    private static String text(StoredColumn stored, Column raw, int row) {
        if (raw instanceof LongColumn numbers) {
            long value = numbers.values()[row];
            return stored.meaning() == StoredColumn.Meaning.TIME_OF_DAY
                    ? timeOfDay(value, stored.scale())
                    : BigDecimal.valueOf(value, stored.scale()).toPlainString();
        }
        BytesColumn values = (BytesColumn) raw;
        int at = values.offsets()[row];
        if (stored.meaning() == StoredColumn.Meaning.INTERVAL) {
            return interval(values.bytes(), at);
        }
        BigInteger digits =
                values.length(row) == 0 ? BigInteger.ZERO : new BigInteger(values.bytes(), at, values.length(row));
        return new BigDecimal(digits, stored.scale()).toPlainString();
    }

    /** Without trailing zeros, so that a time is the same text in any unit, and text order is time order. */
    private static String timeOfDay(long ticks, int scale) {
        long perSecond = scale == 3 ? 1000 : scale == 6 ? 1_000_000 : 1_000_000_000;
        long seconds = Math.abs(ticks / perSecond);
        StringBuilder text = new StringBuilder(ticks < 0 ? "-" : "");
        twoDigits(seconds / 3600, text).append(':');
        twoDigits(seconds / 60 % 60, text).append(':');
        return twoDigits(seconds % 60, text)
                .append(fraction(Math.abs(ticks % perSecond), scale))
                .toString();
    }

    private static StringBuilder twoDigits(long value, StringBuilder text) {
        return text.append(value < 10 ? "0" : "").append(value);
    }

    private static String fraction(long ticks, int scale) {
        return ticks == 0
                ? ""
                : BigDecimal.valueOf(ticks, scale)
                        .stripTrailingZeros()
                        .toPlainString()
                        .substring(1);
    }

    private static String interval(byte[] bytes, int at) {
        long millis = unsigned(bytes, at + MILLIS_AT);
        return "P" + unsigned(bytes, at + MONTHS_AT) + "M" + unsigned(bytes, at + DAYS_AT) + "DT" + millis / 1000
                + fraction(millis % 1000, 3) + "S";
    }

    private static long unsigned(byte[] bytes, int at) {
        return Integer.toUnsignedLong(Bytes.getInt(bytes, at));
    }
}
