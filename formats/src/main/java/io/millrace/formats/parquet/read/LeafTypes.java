package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;

import io.millrace.columnar.type.DataType;
import io.millrace.formats.MalformedException;
import io.millrace.formats.parquet.read.StoredColumn.Meaning;
import io.millrace.formats.parquet.read.StoredColumn.Physical;
import java.util.Objects;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Maps a primitive Parquet type and its annotation, old or new, to our types. */
final class LeafTypes {
    /** Far beyond any database's, yet short enough to spell. */
    private static final int MAX_SPELLED_PRECISION = 10_000;

    private record Reading(DataType type, Meaning meaning, int scale) {
        Reading(DataType type, Meaning meaning) {
            this(type, meaning, 0);
        }

        static Reading plain(DataType type) {
            return new Reading(type, Meaning.ITSELF);
        }
    }

    private LeafTypes() {}

    /** An annotation that is unknown, or does not suit the physical type, is ignored. */
    static StoredColumn of(SchemaElement element, Writer writer, String name, int maxDefinition, int maxRepetition) {
        Type physical = required(element.getType());
        int width = switch (physical) {
            case BOOLEAN, BYTE_ARRAY -> 0;
            case INT32, FLOAT -> 4;
            case INT64, DOUBLE -> 8;
            case INT96 -> 12;
            case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
        };
        MalformedException.check(width > 0 || physical != Type.FIXED_LEN_BYTE_ARRAY, "a fixed length is not positive");
        Reading reading = Objects.requireNonNullElse(reading(element), bare(physical));
        DataType.Kind kind = reading.type().kind();
        boolean julian = physical == Type.INT96
                ? writer.julianInt96()
                : writer.julianDates() && (kind == DataType.Kind.DATE || kind == DataType.Kind.TIMESTAMP);
        return new StoredColumn(
                name,
                physical(physical),
                width,
                reading.meaning(),
                reading.scale(),
                reading.type(),
                maxDefinition,
                maxRepetition,
                julian);
    }

    private static Physical physical(Type type) {
        return switch (type) {
            case BOOLEAN -> Physical.BOOLEAN;
            case INT32 -> Physical.INT32;
            case INT64 -> Physical.INT64;
            case FLOAT -> Physical.FLOAT;
            case DOUBLE -> Physical.DOUBLE;
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Physical.BYTES;
        };
    }

    private static @Nullable Reading reading(SchemaElement element) {
        LogicalType logical = element.getLogicalType();
        if (logical != null && logical.isSet()) {
            return byLogicalType(element, logical);
        }
        return element.isSetConverted_type() ? byConvertedType(element) : bare(required(element.getType()));
    }

    private static @Nullable Reading byLogicalType(SchemaElement element, LogicalType logical) {
        Type physical = required(element.getType());
        return switch (required(logical.getSetField())) {
            case STRING, ENUM, JSON -> text(physical);
            case DECIMAL ->
                decimal(
                        physical,
                        logical.getDECIMAL().getPrecision(),
                        logical.getDECIMAL().getScale());
            case DATE -> date(physical);
            case TIMESTAMP -> timestamp(physical, logical.getTIMESTAMP());
            case INTEGER ->
                integer(
                        physical,
                        logical.getINTEGER().getBitWidth(),
                        logical.getINTEGER().isIsSigned());
            case FLOAT16 ->
                physical == Type.FIXED_LEN_BYTE_ARRAY && element.getType_length() == 2
                        ? new Reading(DataType.FLOAT, Meaning.HALF_FLOAT)
                        : null;
            case UNKNOWN -> Reading.plain(DataType.NULL);
            case TIME ->
                timeOfDay(physical, fractionDigits(required(logical.getTIME().getUnit())));
            default -> bare(physical);
        };
    }

    private static @Nullable Reading byConvertedType(SchemaElement element) {
        Type physical = required(element.getType());
        ConvertedType converted = required(element.getConverted_type());
        return switch (converted) {
            case UTF8, ENUM, JSON -> text(physical);
            case DECIMAL -> decimal(physical, element.getPrecision(), element.getScale());
            case DATE -> date(physical);
            case TIMESTAMP_MILLIS -> timestamp(physical, DataType.TIMESTAMP, Meaning.MILLIS);
            case TIMESTAMP_MICROS -> timestamp(physical, DataType.TIMESTAMP, Meaning.ITSELF);
            case INT_8, UINT_8 -> integer(physical, 8, converted == ConvertedType.INT_8);
            case INT_16, UINT_16 -> integer(physical, 16, converted == ConvertedType.INT_16);
            case INT_32, UINT_32 -> integer(physical, 32, converted == ConvertedType.INT_32);
            case INT_64, UINT_64 -> integer(physical, 64, converted == ConvertedType.INT_64);
            case TIME_MILLIS -> timeOfDay(physical, 3);
            case TIME_MICROS -> timeOfDay(physical, 6);
            case INTERVAL ->
                physical == Type.FIXED_LEN_BYTE_ARRAY && element.getType_length() == 12
                        ? new Reading(DataType.STRING, Meaning.INTERVAL)
                        : null;
            default -> null;
        };
    }

    private static Reading bare(Type physical) {
        return switch (physical) {
            case BOOLEAN -> Reading.plain(DataType.BOOLEAN);
            case INT32 -> Reading.plain(DataType.INT);
            case INT64 -> Reading.plain(DataType.BIGINT);
            case FLOAT -> Reading.plain(DataType.FLOAT);
            case DOUBLE -> Reading.plain(DataType.DOUBLE);
            case INT96 -> new Reading(DataType.TIMESTAMP, Meaning.INT96);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Reading.plain(DataType.BINARY);
        };
    }

    private static boolean isByteArray(Type physical) {
        return physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
    }

    private static @Nullable Reading text(Type physical) {
        return isByteArray(physical) ? Reading.plain(DataType.STRING) : null;
    }

    private static @Nullable Reading date(Type physical) {
        return physical == Type.INT32 ? Reading.plain(DataType.DATE) : null;
    }

    private static @Nullable Reading decimal(Type physical, int precision, int scale) {
        MalformedException.check(
                precision >= 1 && precision <= MAX_SPELLED_PRECISION && Math.abs((long) scale) <= MAX_SPELLED_PRECISION,
                "a decimal has an impossible precision or scale");
        if (!isByteArray(physical) && !isInteger(physical)) {
            return null;
        }
        if (precision > DataType.MAX_PRECISION || scale < 0 || scale > precision) {
            return new Reading(DataType.STRING, Meaning.HUGE_DECIMAL, scale);
        }
        DataType type = DataType.decimal(precision, scale);
        return isByteArray(physical) ? new Reading(type, Meaning.BIG_ENDIAN) : Reading.plain(type);
    }

    private static boolean isInteger(Type physical) {
        return physical == Type.INT32 || physical == Type.INT64;
    }

    private static int fractionDigits(TimeUnit unit) {
        return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : unit.isSetNANOS() ? 9 : 0;
    }

    private static @Nullable Reading timeOfDay(Type physical, int scale) {
        return isInteger(physical) && scale > 0 ? new Reading(DataType.STRING, Meaning.TIME_OF_DAY, scale) : null;
    }

    private static @Nullable Reading timestamp(Type physical, TimestampType timestamp) {
        if (!required(timestamp.getUnit()).isSet()) {
            return null;
        }
        Meaning unit = switch (required(required(timestamp.getUnit()).getSetField())) {
            case MILLIS -> Meaning.MILLIS;
            case MICROS -> Meaning.ITSELF;
            case NANOS -> Meaning.NANOS;
        };
        return timestamp(physical, timestamp.isIsAdjustedToUTC() ? DataType.TIMESTAMP : DataType.TIMESTAMP_NTZ, unit);
    }

    private static @Nullable Reading timestamp(Type physical, DataType type, Meaning unit) {
        return physical == Type.INT64 ? new Reading(type, unit) : null;
    }

    private static @Nullable Reading integer(Type physical, int bits, boolean signed) {
        if (physical != (bits == 64 ? Type.INT64 : Type.INT32)) {
            return null;
        }
        DataType type = switch (signed ? bits : 2 * bits) {
            case 8 -> DataType.TINYINT;
            case 16 -> DataType.SMALLINT;
            case 32 -> DataType.INT;
            case 64 -> DataType.BIGINT;
            case 128 -> DataType.decimal(20, 0);
            default -> null;
        };
        return type == null ? null : new Reading(type, signed ? Meaning.ITSELF : Meaning.UNSIGNED);
    }
}
