package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import java.util.function.DoubleUnaryOperator;

/** Functions of doubles. Powers and logarithms use {@link StrictMath}, as Spark does, so every machine agrees. */
final class Maths implements Kernel {
    @Override
    public Column apply(Operands in) {
        if (in.function().equals("isnan")) {
            return in.mapLongs(row -> !in.column(0).isNull(row) && Double.isNaN(in.doubleAt(0, row)) ? 1 : 0);
        }
        if (in.function().equals("pi")) {
            return in.mapLongs(row -> Double.doubleToRawLongBits(Math.PI));
        }
        boolean logarithm = in.function().startsWith("l");
        if (in.count() == 1) {
            DoubleUnaryOperator function = unary(in.function());
            return in.mapLongs(row -> logarithm && in.doubleAt(0, row) <= 0
                    ? in.setNull(row)
                    : Double.doubleToRawLongBits(function.applyAsDouble(in.doubleAt(0, row))));
        }
        boolean power = in.function().equals("pow");
        return in.mapLongs(row -> {
            double a = in.doubleAt(0, row);
            double b = in.doubleAt(1, row);
            if (logarithm) {
                return a <= 0 || b <= 0
                        ? in.setNull(row)
                        : Double.doubleToRawLongBits(StrictMath.log(b) / StrictMath.log(a));
            }
            return Double.doubleToRawLongBits(power ? StrictMath.pow(a, b) : Math.atan2(a + 0.0, b + 0.0));
        });
    }

    private static DoubleUnaryOperator unary(String function) {
        return switch (function) {
            case "sign" -> Math::signum;
            case "sqrt" -> Math::sqrt;
            case "cbrt" -> Math::cbrt;
            case "exp" -> StrictMath::exp;
            case "ln", "log" -> StrictMath::log;
            case "log10" -> StrictMath::log10;
            case "log2" -> value -> StrictMath.log(value) / StrictMath.log(2);
            case "sin" -> Math::sin;
            case "cos" -> Math::cos;
            case "tan" -> Math::tan;
            case "asin" -> Math::asin;
            case "acos" -> Math::acos;
            case "atan" -> Math::atan;
            default -> throw new IllegalArgumentException("no kernel for " + function);
        };
    }
}
