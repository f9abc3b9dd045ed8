package io.millrace.columnar.expr;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.DataType.Kind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which types convert, where they meet, and the types of decimal results. */
final class TypeRules {
    private static final int MIN_ADJUSTED_SCALE = 6;

    private TypeRules() {}

    static boolean canCast(DataType from, DataType to) {
        if (from.kind() == Kind.NULL || to.kind() == Kind.STRING) {
            return true;
        }
        boolean text = from.kind() == Kind.STRING;
        return switch (to.kind()) {
            case BINARY -> text;
            case BOOLEAN -> text || from.isNumeric();
            case DATE, TIMESTAMP_NTZ -> text || from.isTemporal();
            case TIMESTAMP -> text || from.isTemporal() || from.isNumeric();
            default ->
                to.isNumeric()
                        && (text || from.isNumeric() || from.kind() == Kind.BOOLEAN || from.kind() == Kind.TIMESTAMP);
        };
    }

    /** Whether a cast keeps distinct values distinct and in order. */
    static boolean isLossless(DataType from, DataType to) {
        if (to.isDecimal() && (from.isIntegral() || from.isDecimal())) {
            return to.scale() >= from.scale() && wholeDigits(to) >= wholeDigits(asDecimal(from));
        }
        if (to.kind() == Kind.DOUBLE) {
            return from.kind() == Kind.FLOAT
                    || ((from.isIntegral() || from.isDecimal())
                            && asDecimal(from).precision() <= 15);
        }
        if (from.isIntegral() && to.isIntegral()) {
            return bits(from) <= bits(to);
        }
        return from.isTemporal() && to.isTimestamp();
    }

    static Optional<DataType> common(List<DataType> types) {
        DataType common = DataType.NULL;
        for (DataType type : types) {
            common = common(common, type);
            if (common == null) {
                return Optional.empty();
            }
        }
        return Optional.of(common);
    }

    private static @Nullable DataType common(DataType a, DataType b) {
        if (a.equals(b) || b.kind() == Kind.NULL) {
            return a;
        }
        if (a.kind() == Kind.NULL) {
            return b;
        }
        if (a.kind() == Kind.STRING || b.kind() == Kind.STRING) {
            DataType other = a.kind() == Kind.STRING ? b : a;
            if (other.isNumeric()) {
                return other.isIntegral() ? DataType.BIGINT : DataType.DOUBLE;
            }
            return other.isNested() ? null : other;
        }
        if (a.isTemporal() && b.isTemporal()) {
            return a.kind() == Kind.TIMESTAMP || b.kind() == Kind.TIMESTAMP
                    ? DataType.TIMESTAMP
                    : DataType.TIMESTAMP_NTZ;
        }
        if (!a.isNumeric() || !b.isNumeric()) {
            return null;
        }
        if (a.isFloating() || b.isFloating()) {
            return DataType.DOUBLE;
        }
        if (a.isIntegral() && b.isIntegral()) {
            return bits(a) > bits(b) ? a : b;
        }
        int whole = Math.max(wholeDigits(asDecimal(a)), wholeDigits(asDecimal(b)));
        int scale = Math.min(Math.max(a.scale(), b.scale()), DataType.MAX_PRECISION - whole);
        return DataType.decimal(whole + scale, scale);
    }

    /** The decimal type that holds every value of an integral or decimal type. */
    static DataType asDecimal(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> DataType.decimal(3, 0);
            case SMALLINT -> DataType.decimal(5, 0);
            case INT -> DataType.decimal(10, 0);
            case BIGINT -> DataType.decimal(20, 0);
            default -> type;
        };
    }

    static int bits(DataType integral) {
        return switch (integral.kind()) {
            case TINYINT -> 8;
            case SMALLINT -> 16;
            case INT, DATE -> 32;
            default -> 64;
        };
    }

    static boolean holds(DataType integral, long value) {
        int spare = 64 - bits(integral);
        return value << spare >> spare == value;
    }

    static DataType decimalResult(String operator, DataType a, DataType b) {
        int scale = Math.max(a.scale(), b.scale());
        return switch (operator) {
            case "+", "-" -> adjusted(Math.max(wholeDigits(a), wholeDigits(b)) + 1, scale);
            case "*" -> adjusted(wholeDigits(a) + wholeDigits(b) + 1, a.scale() + b.scale());
            case "/" ->
                adjusted(wholeDigits(a) + b.scale(), Math.max(MIN_ADJUSTED_SCALE, a.scale() + b.precision() + 1));
            case "div" -> DataType.BIGINT;
            default -> adjusted(Math.min(wholeDigits(a), wholeDigits(b)), scale);
        };
    }

    static int wholeDigits(DataType decimal) {
        return decimal.precision() - decimal.scale();
    }

    /** Past 38 digits the fraction gives way to the whole part, down to six digits. */
    private static DataType adjusted(int whole, int scale) {
        if (whole + scale <= DataType.MAX_PRECISION) {
            return DataType.decimal(whole + scale, scale);
        }
        return DataType.decimal(
                DataType.MAX_PRECISION, Math.max(DataType.MAX_PRECISION - whole, Math.min(scale, MIN_ADJUSTED_SCALE)));
    }
}
