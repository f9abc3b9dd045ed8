package io.millrace.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** A column of rows of type {@code R}, stored as Spark would store it: optional, with decimals in 64 bits. */
record TableColumn<R>(
        Type parquetType, String sqlType, BiConsumer<R, RecordConsumer> writer, Function<R, String> text) {
    static <R> TableColumn<R> bigint(String name, ToLongFunction<R> value) {
        return new TableColumn<>(
                Types.optional(INT64).named(name),
                "bigint",
                (row, out) -> out.addLong(value.applyAsLong(row)),
                row -> Long.toString(value.applyAsLong(row)));
    }

    static <R> TableColumn<R> integer(String name, ToIntFunction<R> value) {
        return new TableColumn<>(
                Types.optional(INT32).named(name),
                "int",
                (row, out) -> out.addInteger(value.applyAsInt(row)),
                row -> Integer.toString(value.applyAsInt(row)));
    }

    static <R> TableColumn<R> money(String name, ToLongFunction<R> cents) {
        return new TableColumn<>(
                Types.optional(INT64)
                        .as(LogicalTypeAnnotation.decimalType(2, 15))
                        .named(name),
                "decimal(15,2)",
                (row, out) -> out.addLong(cents.applyAsLong(row)),
                row -> BigDecimal.valueOf(cents.applyAsLong(row), 2).toPlainString());
    }

    static <R> TableColumn<R> date(String name, ToIntFunction<R> epochDay) {
        return new TableColumn<>(
                Types.optional(INT32).as(LogicalTypeAnnotation.dateType()).named(name),
                "date",
                (row, out) -> out.addInteger(epochDay.applyAsInt(row)),
                row -> LocalDate.ofEpochDay(epochDay.applyAsInt(row)).toString());
    }

    static <R> TableColumn<R> string(String name, Function<R, String> value) {
        return new TableColumn<>(
                Types.optional(BINARY).as(LogicalTypeAnnotation.stringType()).named(name),
                "string",
                (row, out) -> out.addBinary(
                        Binary.fromConstantByteArray(value.apply(row).getBytes(UTF_8))),
                value);
    }

    boolean isNumber() {
        return !sqlType.equals("string") && !sqlType.equals("date");
    }

    String name() {
        return parquetType.getName();
    }
}
