package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;

/** Finds the kernel of a call. Each family's class is loaded only when one of its functions is used. */
final class Kernels {
    private Kernels() {}

    static Kernel of(Expr.Call call) {
        return switch (call.function()) {
            case "+", "-", "*", "/", "%", "div", "pmod" ->
                call.arguments().get(0).type().isDecimal() ? new DecimalArithmetic() : new Arithmetic();
            case "negate" -> Arithmetic::negate;
            case "=", "<>", "<", "<=", ">", ">=", "<=>" -> new Comparison(call.function());
            case "greatest", "least" -> Comparison::extreme;
            case "not" -> Kernels::not;
            case "is_null", "is_not_null" -> Kernels::testNull;
            case "cast", "try_cast" -> new Casts();
            case "like", "ilike" -> new Like();
            case "date_add", "date_sub" ->
                in -> in.mapLongs(row -> Math.toIntExact(
                        in.longs(0)[row] + (in.function().equals("date_add") ? 1 : -1) * in.longs(1)[row]));
            default -> throw new IllegalArgumentException("no kernel for " + call);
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
