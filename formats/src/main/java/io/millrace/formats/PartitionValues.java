package io.millrace.formats;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the text in folder names into typed values and back, as casts do. */
public final class PartitionValues {
    private PartitionValues() {}

    /** The values as text. Negative zero groups with zero, so it is spelt as zero. */
    public static List<@Nullable String> spell(DataType type, Column values) {
        Expr value = new Expr.ColumnRef(0, "partition", type);
        if (type.isFloating()) {
            Expr zero = Expressions.cast(new Expr.Literal(0L, DataType.INT), type);
            value = Expressions.call("+", List.of(value, zero));
        }
        Column text = Projection.evaluate(Expressions.cast(value, DataType.STRING), values);
        List<@Nullable String> spelt = new ArrayList<>(text.size());
        for (int row = 0; row < text.size(); row++) {
            spelt.add((String) Values.get(DataType.STRING, text, row));
        }
        return spelt;
    }

    /** Gives null for a text that is no value of the type. */
    public static Column parse(DataType type, List<@Nullable String> texts) {
        return Projection.evaluate(
                Expressions.tryCast(new Expr.ColumnRef(0, "partition", DataType.STRING), type),
                Values.column(DataType.STRING, texts));
    }

    /** Each text as {@link #spell} writes the same value. One that is no value of the type, or not exactly, stays. */
    public static List<@Nullable String> respell(DataType type, List<@Nullable String> texts) {
        List<@Nullable String> respelt = spell(type, parse(type, texts));
        // A cast rounds a decimal and cuts the time off a date, which a finer type shows.
        DataType finer =
                type.isDecimal() ? DataType.DOUBLE : type.kind() == DataType.Kind.DATE ? DataType.TIMESTAMP : type;
        List<@Nullable String> before = spell(finer, parse(finer, texts));
        List<@Nullable String> after = spell(finer, parse(finer, respelt));
        for (int i = 0; i < texts.size(); i++) {
            if (respelt.get(i) == null || !Objects.equals(before.get(i), after.get(i))) {
                respelt.set(i, texts.get(i));
            }
        }
        return respelt;
    }

    /** The first type in which every value is spelt just as in its folder, so that none changes and no two merge. */
    static DataType infer(List<@Nullable String> texts) {
        List<@Nullable String> distinct = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        int wholeDigits = 0;
        int scale = 0;
        for (String text : texts) {
            if (text != null && seen.add(text)) {
                distinct.add(text);
                int point = text.indexOf('.');
                wholeDigits = Math.max(wholeDigits, point < 0 ? text.length() : point);
                scale = Math.max(scale, point < 0 ? 0 : text.length() - point - 1);
            }
        }
        if (distinct.isEmpty()) {
            return DataType.STRING;
        }
        List<DataType> candidates = new ArrayList<>(List.of(DataType.INT, DataType.BIGINT));
        if (wholeDigits > 0 && wholeDigits + scale <= DataType.MAX_PRECISION) {
            candidates.add(DataType.decimal(wholeDigits + scale, scale));
        }
        candidates.addAll(List.of(DataType.DATE, DataType.TIMESTAMP, DataType.DOUBLE, DataType.BOOLEAN));
        for (DataType type : candidates) {
            if (keeps(type, distinct.subList(0, 1)) && keeps(type, distinct)) {
                return type;
            }
        }
        return DataType.STRING;
    }

    private static boolean keeps(DataType type, List<@Nullable String> texts) {
        return spell(type, parse(type, texts)).equals(texts);
    }
}
