package io.millrace.columnar.expr;

import static io.millrace.columnar.expr.Exprs.boxed;
import static io.millrace.columnar.expr.Exprs.call;
import static io.millrace.columnar.expr.Exprs.column;
import static io.millrace.columnar.expr.Exprs.evaluate;
import static io.millrace.columnar.expr.Exprs.result;
import static io.millrace.columnar.expr.Exprs.values;
import static java.math.RoundingMode.HALF_UP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DecimalsTest {
    @Property(tries = 10_000, seed = "1")
    void agreesWithBigDecimal(@ForAll Random random) {
        DataType left = type(random);
        DataType right = type(random);
        BigDecimal a = number(random, left);
        BigDecimal b = number(random, right);
        Expr x = column(0, left);
        Expr y = column(1, right);
        Column[] row = {values(left, a), values(right, b)};
        int digits = random.nextInt(50) - 20;
        check(call("+", x, y), row, scale -> a.add(b));
        check(call("-", x, y), row, scale -> a.subtract(b));
        check(call("*", x, y), row, scale -> a.multiply(b));
        check(Expressions.cast(x, right), row, scale -> a);
        check(call("round", x, digits), row, scale -> a.setScale(digits, HALF_UP));
        check(call("bround", x, digits), row, scale -> a.setScale(digits, RoundingMode.HALF_EVEN));
        check(call("floor", x), row, scale -> a.setScale(0, RoundingMode.FLOOR));
        check(call("ceil", x), row, scale -> a.setScale(0, RoundingMode.CEILING));
        if (b.signum() != 0) {
            check(call("/", x, y), row, scale -> a.divide(b, scale, HALF_UP));
            check(call("%", x, y), row, scale -> a.remainder(b));
        }
        Expr text = Expressions.cast(x, DataType.STRING);
        assertThat(evaluate(text, row)).containsExactly(a.toPlainString());
        check(Expressions.cast(text, right), row, scale -> a);
        assertThat(evaluate(Expressions.cast(x, DataType.DOUBLE), row)).containsExactly(Double.valueOf(a.toString()));
    }

    @Test
    void productsStayInLongsUntilAValueNeedsMore() {
        DataType money = DataType.decimal(15, 2);
        Expr rate = column(1, money);
        Expr charge = call("*", call("*", column(0, money), call("-", 1, rate)), call("+", 1, rate));
        Column rates = values(money, new BigDecimal("0.10"));
        assertThat(charge.type()).isEqualTo(DataType.decimal(38, 6));
        assertThat(result(charge, values(money, new BigDecimal("104949.50")), rates))
                .isInstanceOf(LongColumn.class);
        assertThat(result(charge, values(money, new BigDecimal("9999999999999.99")), rates))
                .isInstanceOf(WideColumn.class);
    }

    @Test
    void fitsCountsDigits() {
        for (int precision = 1; precision <= DataType.MAX_PRECISION; precision++) {
            BigInteger limit = BigInteger.TEN.pow(precision);
            for (BigInteger value :
                    List.of(limit, limit.negate(), limit.subtract(BigInteger.ONE), BigInteger.ONE.subtract(limit))) {
                assertThat(Decimals.fits(value.shiftRight(64).longValue(), value.longValue(), precision))
                        .isEqualTo(value.abs().compareTo(limit) < 0);
            }
            assertThat(Decimals.fits(Long.MIN_VALUE, 0, precision)).isFalse();
        }
    }

    @Test
    void dividesSumsByCounts() {
        DataType sum = DataType.decimal(38, 0);
        DataType mean = DataType.decimal(38, 4);
        Column sums = values(sum, BigDecimal.valueOf(-2), null, new BigDecimal("9e37"));
        assertThat(boxed(mean, Decimals.divide(sums, sum, new long[] {3, 0, 100_000}, mean)))
                .containsExactly(new BigDecimal("-0.6667"), null, new BigDecimal("9e32").setScale(4));
        assertThatThrownBy(() -> Decimals.divide(sums, sum, new long[] {1, 1, 1}, mean))
                .hasMessageStartingWith("ARITHMETIC_OVERFLOW");
    }

    private static void check(Expr expression, Column[] row, IntFunction<BigDecimal> atScale) {
        DataType type = expression.type();
        BigDecimal expected = atScale.apply(type.scale()).setScale(type.scale(), HALF_UP);
        if (expected.precision() > type.precision()) {
            assertThatThrownBy(() -> evaluate(expression, row)).hasMessageStartingWith("ARITHMETIC_OVERFLOW");
        } else {
            assertThat(evaluate(expression, row)).as("%s", expression).containsExactly(expected);
        }
    }

    private static DataType type(Random random) {
        int precision = 1 + random.nextInt(DataType.MAX_PRECISION);
        return DataType.decimal(precision, random.nextInt(precision + 1));
    }

    /** Values of every size, many of them next to a power of two or a tie. */
    private static BigDecimal number(Random random, DataType type) {
        BigInteger limit = BigInteger.TEN.pow(type.precision());
        int bits = random.nextInt(limit.bitLength() + 1);
        BigInteger magnitude = switch (random.nextInt(4)) {
            case 0 -> BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.valueOf(random.nextInt(2)));
            case 1 ->
                BigInteger.TEN
                        .pow(random.nextInt(type.precision()))
                        .multiply(BigInteger.valueOf(5L * random.nextInt(6)));
            default -> new BigInteger(bits, random);
        };
        BigInteger unscaled = magnitude.min(limit.subtract(BigInteger.ONE));
        return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), type.scale());
    }
}
