package io.millrace.benchmarks.spark;

import io.millrace.columnar.type.DataType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** For each type, the values at which engines tend to differ. Every list also holds a null. */
final class SampleValues {
    private static final Map<String, Sample> BY_NAME = new LinkedHashMap<>();

    record Sample(DataType type, List<Object> values) {}

    static {
        add("flag", DataType.BOOLEAN, Boolean::valueOf, "true|false");
        add("i8", DataType.TINYINT, Long::valueOf, "0|-1|7|125|127|-128");
        add("i16", DataType.SMALLINT, Long::valueOf, "0|-1|250|32767|-32768");
        add("i32", DataType.INT, Long::valueOf, "0|1|-1|-15|16777217|2147483647|-2147483648");
        add(
                "i64",
                DataType.BIGINT,
                Long::valueOf,
                "0|-1|25|3000000000|9007199254740993|9223372036854775807|-9223372036854775808");
        add("f32", DataType.FLOAT, Float::valueOf, "0|-0.0|0.1|-2.5|1.005|16777216|3e38|NaN|-Infinity");
        add(
                "f64",
                DataType.DOUBLE,
                Double::valueOf,
                "0|-0.0|0.1|-2.5|1.005|-0.001|127.9|1e-5|12345678.125|9.223372036854775807e18|1e300|NaN|Infinity");
        add("d3_2", DataType.decimal(3, 2), BigDecimal::new, "0|0.05|-2.5|9.99");
        add("d15_2", DataType.decimal(15, 2), BigDecimal::new, "0|1|-0.07|1234.55|9999999999999.99");
        add(
                "d20_0",
                DataType.decimal(20, 0),
                BigDecimal::new,
                "0|-3|9223372036854775808|-9223372036854775808|99999999999999999999");
        add(
                "d38_10",
                DataType.decimal(38, 10),
                BigDecimal::new,
                "0|1.5|-0.0000000005|12345678901.0123456789|-9999999999999999999999999999.9999999999");
        add(
                "d38_38",
                DataType.decimal(38, 38),
                BigDecimal::new,
                "0|1e-38|0.5|-0.99999999999999999999999999999999999999");
        add("d38_0", DataType.decimal(38, 0), BigDecimal::new, "0|2|-7|99999999999999999999999999999999999999");
        add("str", DataType.STRING, text -> text, "|1| -15 |0.1|true|2020-02-29|é");
        add("bin", DataType.BINARY, HexFormat.of()::parseHex, "|31|c3a9|616200");
        add(
                "dt",
                DataType.DATE,
                LocalDate::parse,
                "1970-01-01|1969-12-31|2020-02-29|2021-01-03|2024-12-31|1582-10-10|0001-01-31|-0044-03-15|+12345-06-07");
        String times =
                "1970-01-01T00:00|1969-12-31T23:59:59.5|2020-02-29T00:00|2021-01-31T13:04:05.000120|0001-01-01T01:02:03|+12345-06-07T08:09";
        add("ts", DataType.TIMESTAMP, LocalDateTime::parse, times);
        add("ntz", DataType.TIMESTAMP_NTZ, LocalDateTime::parse, times);
        add("nothing", DataType.NULL, text -> null, "");
    }

    /** One column of each type. */
    static final List<String> TYPED = List.copyOf(BY_NAME.keySet());

    static {
        add("n", DataType.INT, Long::valueOf, "0|1|2|3|12|31|-1|-2|-9");
        text(
                "words",
                "| |a|  a b  |ab,cd,,e,|aaa|Hello wORLD-x|é€😀é|straße ßa ǆ İI ΟΔΟΣ|a%b_c\\|line\nbreak|the quick brown fox jumps over a lazy dog");
        text("part", "|a|aa|,| |é|😀é| a|lazy dog");
        text(
                "wild",
                "|%|_|a%|%a|%a%|a_a|_%_|%€_é|%b%_|a\\%b\\_c\\\\|a\\b|a\\|%%o%o%g|H%D-_|line_break|%qu_ck%z_ %|aa%aa");
        text("regex", "|a|^a+$|(\\w+) (\\w+)|(x)?a|[é😀]|(|\\s*");
        text("swap", "|-|<$0>|$1|$|\\$");
        text("unit", "year|YYYY|yy|quarter|Month|mm|mon|week|day|dd|hour|minute|second|millisecond|microsecond|eon");
        text(
                "numeral",
                "| |0|-0|+7|007|\t12\n|1 2|-|+|.|1.|.5|-.5|1.0|1.005|-9.995|127|128|-129|2147483648|9223372036854775807|9223372036854775808|-9223372036854775808|-9223372036854775809|18446744073709551617|00000000000000000000001|1e2|1E-2|1e|1e39|1e-60|1e400|1d|1f|0x10|0x1p3|1,000|NaN|nan|inf|-Infinity|+INF|0.1234567890123456789|16777217|1234.567|t|YES|no|F|on|１２");
        text(
                "moment",
                "|2020|2020-1|2020-1-2|2020-01-02 |2020-01-02T|2020-01-02 x|2020-01-02x|2020-01 03|2020-|20-01-02|02020-01-02|+12345-01-02|-0001-01-02|9999999-01-01|300000-01-01|2020-13-01|2021-02-29|2020-02-29|2020-001-01|2020/01/02|20200102|2020-01-02 3|2020-01-02 3:4|2020-01-02T03:04:05|2020-01-02 03:04:05|2020-01-02 03:04:05.|2020-01-02 03:04:05.1|2020-01-02 03:04:05.123456789|2020-01-02 24:00:00|2020-01-02 03:04:60|2020-01-02 03:04:05Z|2020-01-02 03:04:05.5+01:00|2020-01-02 03:04:05-1:30|2020-01-02 03:04:05+0530|2020-01-02 03:04:05 UTC|2020-07-02 03:04:05 Europe/Paris|2020-01-02 03:04:05 PST|2020-01-02 03:04:05 Mars|2020-01-02 03:04Z|2020-01-02  03:04:05|2020-01-02 03:|2020-01-02 03:04:05:06");
        text(
                "layout",
                "yyyy-MM-dd|yy/M/d h:mm a|EEE, dd MMM yyyy|EEEE MMMM|yyyy-MM-dd'T'HH:mm:ss.SSSXXX|D Q G y|SSSSSS|'o''clock' z VV|YYYY|b|MMMMM");
    }

    private SampleValues() {}

    static Sample of(String name) {
        return BY_NAME.get(name);
    }

    private static void text(String name, String values) {
        add(name, DataType.STRING, text -> text, values);
    }

    private static void add(String name, DataType type, Function<String, Object> parser, String texts) {
        List<Object> values = new ArrayList<>();
        for (String text : texts.split("\\|", -1)) {
            values.add(parser.apply(text));
        }
        values.add(null);
        BY_NAME.put(name, new Sample(type, values));
    }
}
