package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;

/** Finds the kernel of a call. Each family's class is loaded only when one of its functions is used. */
final class Kernels {
    private Kernels() {}

    static Kernel of(Expr.Call call) {
        return switch (call.function()) {
            case "+", "-", "*", "/", "%", "div", "pmod" ->
                call.arguments().get(0).type().isDecimal() ? new DecimalArithmetic() : new Arithmetic();
            case "negate" -> Arithmetic::negate;
            case "abs" -> Arithmetic::abs;
            case "=", "<>", "<", "<=", ">", ">=", "<=>" -> new Comparison(call.function());
            case "greatest", "least" -> Comparison::extreme;
            case "not" -> Kernels::not;
            case "is_null", "is_not_null" -> Kernels::testNull;
            case "single_row" -> Kernels::requireSingleRow;
            case "cast", "try_cast" -> new Casts();
            case "get_field" -> StructFields::extract;
            case "to_json" -> JsonSpelling::toJson;
            case "like", "ilike" -> new Like();
            case "length", "octet_length", "instr", "locate", "startswith", "endswith", "contains" -> new TextSearch();
            case "substring", "left", "right", "trim", "ltrim", "rtrim", "btrim", "split_part" -> new TextSlices();
            case "upper",
                    "lower",
                    "initcap",
                    "concat",
                    "concat_ws",
                    "replace",
                    "lpad",
                    "rpad",
                    "repeat",
                    "reverse",
                    "hex",
                    "md5" -> new TextRewrites();
            case "rlike", "regexp_extract", "regexp_replace" -> new RegularExpressions();
            case "year",
                    "quarter",
                    "month",
                    "day",
                    "dayofweek",
                    "dayofyear",
                    "weekofyear",
                    "hour",
                    "minute",
                    "second",
                    "date_add",
                    "date_sub",
                    "datediff",
                    "add_months",
                    "last_day",
                    "make_date" -> new Dates();
            case "trunc", "date_trunc", "timestampadd", "timestampdiff" -> new TimeUnits();
            case "date_format", "from_unixtime", "to_date", "to_timestamp", "unix_timestamp" -> new DatePatterns();
            case "round", "bround", "floor", "ceil" -> new Rounding();
            default -> new Maths();
        };
    }

    private static Column not(Operands in) {
        long[] values = in.longs(0);
        long[] out = new long[in.size()];
        for (int row = 0; row < out.length; row++) {
            out[row] = values[row] ^ 1;
        }
        return in.result(out);
    }

    /** Takes the count of a scalar subquery's rows. */
    private static Column requireSingleRow(Operands in) {
        return in.mapLongs(row -> {
            if (in.longs(0)[row] > 1) {
                throw new MillraceException(
                        ErrorCode.TOO_MANY_ROWS,
                        "A subquery that stands for one value has " + in.longs(0)[row]
                                + " rows. Aggregate it, give it LIMIT 1, or use IN.");
            }
            return 1;
        });
    }

    private static Column testNull(Operands in) {
        Column column = in.column(0);
        boolean wanted = in.function().equals("is_null");
        long[] out = new long[in.size()];
        for (int row = 0; row < out.length; row++) {
            out[row] = column.isNull(row) == wanted ? 1 : 0;
        }
        return in.result(out);
    }
}
