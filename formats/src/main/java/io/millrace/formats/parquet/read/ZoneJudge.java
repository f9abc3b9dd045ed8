package io.millrace.formats.parquet.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.core.MillraceException;
import io.millrace.formats.MalformedException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decides from a zone's statistics whether any of its rows may pass a test. In doubt, one may.
 *
 * <p>Bounds are decoded by the code that decodes values. Every conversion keeps order, so they stay bounds.
 */
final class ZoneJudge {
    private final Condition.OnColumn test;
    private final StoredColumn stored;
    private final DataType type;

    ZoneJudge(Condition.OnColumn test, StoredColumn stored, DataType type) {
        this.test = test;
        this.stored = stored;
        this.type = type;
    }

    boolean mayPass(Zone zone) {
        if (test instanceof Condition.NullTest nullTest) {
            return nullTest.wantsNull() ? stored.maxDefinition() > 0 && zone.mayHoldNull() : zone.mayHoldValue();
        }
        if (!zone.mayHoldValue()) {
            return false;
        }
        return mayPass(
                (Condition.Comparison) test,
                bound(zone.min(), stored, type),
                bound(zone.max(), stored, type),
                type.isFloating() && zone.nans() != 0);
    }

    /** Whether a value between two bounds may pass. */
    static boolean mayPass(
            Condition.Comparison comparison, @Nullable Object min, @Nullable Object max, boolean mayHoldNan) {
        boolean bounded = min != null && max != null && compare(min, max) != Condition.GREATER;
        for (Expr.Literal literal : comparison.constants()) {
            Object constant = literal.value();
            int outcomes = constant == null ? 0 : Condition.ANY_OUTCOME;
            if (constant != null && bounded) {
                outcomes = between(compare(requireNonNull(min), constant), compare(requireNonNull(max), constant));
                // Writers leave NaN out of the bounds, though it is the greatest value.
                if (mayHoldNan) {
                    outcomes |= compare(Double.NaN, constant);
                }
            }
            boolean passes = (outcomes & comparison.accepted()) != 0;
            if (passes != comparison.withAll()) {
                return passes;
            }
        }
        return comparison.withAll();
    }

    /** The outcomes for the two bounds, and any that lies between them. */
    private static int between(int ofMin, int ofMax) {
        int outcomes = ofMin | ofMax;
        return outcomes == (Condition.LESS | Condition.GREATER) ? Condition.ANY_OUTCOME : outcomes;
    }

    /** Null if the bound is absent or of no use. */
    static @Nullable Object bound(byte @Nullable [] bytes, StoredColumn stored, DataType type) {
        // Text stays bytes, since a bound that was cut short need not be valid UTF-8.
        if (bytes == null || type.isBytes()) {
            return bytes;
        }
        if (bytes.length != Math.max(1, stored.width())) {
            return null;
        }
        Column raw = ValueDecoder.entriesOf(stored, Page.plain(1, Slice.copyOf(bytes)));
        try {
            Object value = Values.get(type, new Conversion(stored, type).apply(raw), 0);
            return type.isFloating() && Double.isNaN(((Number) requireNonNull(value)).doubleValue()) ? null : value;
        } catch (MalformedException | MillraceException outOfRange) {
            return null;
        }
    }

    /** The outcome of comparing two values as SQL does, or every outcome if their types do not go together. */
    static int compare(Object a, Object b) {
        int order;
        if (a instanceof byte[] bytes && (b instanceof byte[] || b instanceof String)) {
            order = Arrays.compareUnsigned(bytes, b instanceof String text ? text.getBytes(UTF_8) : (byte[]) b);
        } else if (isFloating(a) && isFloating(b)) {
            // Adding zero turns -0.0 into 0.0.
            order = Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0);
        } else if (isExact(a) && isExact(b)) {
            order = exact(a).compareTo(exact(b));
        } else if (a instanceof LocalDate first && b instanceof LocalDate second) {
            order = first.compareTo(second);
        } else if (a instanceof LocalDateTime first && b instanceof LocalDateTime second) {
            order = first.compareTo(second);
        } else if (a instanceof Boolean first && b instanceof Boolean second) {
            order = first.compareTo(second);
        } else {
            return Condition.ANY_OUTCOME;
        }
        return order == 0 ? Condition.EQUAL : order < 0 ? Condition.LESS : Condition.GREATER;
    }

    private static boolean isFloating(Object value) {
        return value instanceof Double || value instanceof Float;
    }

    private static boolean isExact(Object value) {
        return value instanceof Long || value instanceof BigDecimal;
    }

    private static BigDecimal exact(Object value) {
        return value instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf((Long) value);
    }
}
