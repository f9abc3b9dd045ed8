package io.millrace.columnar.type;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The logical type of a column. Every type is nullable.
 *
 * @param precision a decimal's digits, else 0
 * @param scale a decimal's digits after the point, else 0
 * @param children a list's element, a map's key and value, or a struct's fields
 */
public record DataType(Kind kind, int precision, int scale, List<Field> children) implements Serializable {

    /** The most digits that a decimal may have. */
    public static final int MAX_PRECISION = 38;

    /** Decimals of up to this many digits always fit a long. */
    public static final int MAX_LONG_PRECISION = 18;

    /** The type of a bare NULL. */
    public static final DataType NULL = flat(Kind.NULL);

    /** True or false. */
    public static final DataType BOOLEAN = flat(Kind.BOOLEAN);

    /** A signed integer of 8 bits. */
    public static final DataType TINYINT = flat(Kind.TINYINT);

    /** A signed integer of 16 bits. */
    public static final DataType SMALLINT = flat(Kind.SMALLINT);

    /** A signed integer of 32 bits. */
    public static final DataType INT = flat(Kind.INT);

    /** A signed integer of 64 bits. */
    public static final DataType BIGINT = flat(Kind.BIGINT);

    /** An IEEE 754 number of 32 bits. */
    public static final DataType FLOAT = flat(Kind.FLOAT);

    /** An IEEE 754 number of 64 bits. */
    public static final DataType DOUBLE = flat(Kind.DOUBLE);

    /** Text, held as UTF-8. */
    public static final DataType STRING = flat(Kind.STRING);

    /** Any bytes. */
    public static final DataType BINARY = flat(Kind.BINARY);

    /** A day, without a time zone. */
    public static final DataType DATE = flat(Kind.DATE);

    /** An instant, to the microsecond. */
    public static final DataType TIMESTAMP = flat(Kind.TIMESTAMP);

    /** A wall-clock time, to the microsecond. */
    public static final DataType TIMESTAMP_NTZ = flat(Kind.TIMESTAMP_NTZ);

    /** The families of types, named as in Spark. */
    public enum Kind {
        /** The type of a bare NULL. */
        NULL,
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        FLOAT,
        DOUBLE,
        DECIMAL,
        STRING,
        BINARY,
        /** Days since 1970-01-01. */
        DATE,
        /** Microseconds since 1970-01-01 00:00 UTC. */
        TIMESTAMP,
        /** A wall-clock time, counted as if it were in UTC. */
        TIMESTAMP_NTZ,
        LIST,
        MAP,
        STRUCT
    }

    public DataType {
        if (kind == Kind.DECIMAL && (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision)) {
            throw new IllegalArgumentException("no such type: decimal(" + precision + "," + scale + ")");
        }
        children = List.copyOf(children);
    }

    private static DataType flat(Kind kind) {
        return new DataType(kind, 0, 0, List.of());
    }

    /** An exact number of {@code precision} digits, of which {@code scale} follow the point. */
    public static DataType decimal(int precision, int scale) {
        return new DataType(Kind.DECIMAL, precision, scale, List.of());
    }

    /** A list of its one child, a map of its two, or a struct. */
    public static DataType nested(Kind kind, List<Field> children) {
        return new DataType(kind, 0, 0, children);
    }

    /** Whether this is one of the four integer types. */
    public boolean isIntegral() {
        return kind == Kind.TINYINT || kind == Kind.SMALLINT || kind == Kind.INT || kind == Kind.BIGINT;
    }

    /** Whether this is a float or a double. */
    public boolean isFloating() {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    /** Whether this is a decimal of any precision. */
    public boolean isDecimal() {
        return kind == Kind.DECIMAL;
    }

    /** Whether this is a decimal whose values may need more than a long. */
    public boolean isWide() {
        return precision > MAX_LONG_PRECISION;
    }

    /** Whether this is an integer, a floating-point number or a decimal. */
    public boolean isNumeric() {
        return isIntegral() || isFloating() || isDecimal();
    }

    /** The most digits that an integer or a decimal has before the point. */
    public int wholeDigits() {
        return switch (kind) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INT -> 10;
            case BIGINT -> 19;
            default -> precision - scale;
        };
    }

    /** Whether this is a string or binary. */
    public boolean isBytes() {
        return kind == Kind.STRING || kind == Kind.BINARY;
    }

    /** With or without a zone. */
    public boolean isTimestamp() {
        return kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
    }

    /** A date or either kind of timestamp. */
    public boolean isTemporal() {
        return kind == Kind.DATE || isTimestamp();
    }

    /** Whether this is a list, a map or a struct. */
    public boolean isNested() {
        return kind == Kind.LIST || kind == Kind.MAP || kind == Kind.STRUCT;
    }

    /** The names of the {@link #children()}. */
    public List<String> childNames() {
        return children.stream().map(Field::name).toList();
    }

    /** The type as SQL spells it. */
    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        if (isNested()) {
            return name + children.stream().map(Field::toString).collect(Collectors.joining(", ", "<", ">"));
        }
        return isDecimal() ? name + "(" + precision + "," + scale + ")" : name;
    }
}
