package io.millrace.combiners;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.type.DataType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for rows that show an {@link AggregateFunction} to depend on the order or the grouping of its merges. Call it from
 * a test of any framework: it throws an {@link AssertionError} with the rows and both results. Its choices are seeded, and
 * passing is evidence, not proof.
 *
 * <p>Results are compared, so states may differ in form. Floating-point results may differ by rounding.
 */
public final class AggregateLaws {
    private static final int TRIALS_PER_SIZE = 1000;
    private static final int MAX_ROWS_PER_STATE = 3;
    private static final int GENERATED_ROWS = 64;
    private static final double DOUBLE_TOLERANCE = 1e-9;
    private static final double FLOAT_TOLERANCE = 1e-4;

    private final String name;
    private final UserFunction function;

    /** Some rows, merged in the grouping that the text shows. */
    private record Merged(Tuple state, String text) {}

    private AggregateLaws(AggregateFunction function, List<DataType> argumentTypes) {
        this.name = function.name();
        this.function = new UserFunction(function, argumentTypes);
    }

    /** Checks with small values of these types: negative, zero and positive, with repeats. */
    public static void check(AggregateFunction function, DataType... argumentTypes) {
        Random random = new Random(1);
        List<Tuple> rows = Stream.generate(() -> Tuple.of(Arrays.stream(argumentTypes)
                        .map(type -> sample(type, random.nextInt(19) - 9))
                        .toArray()))
                .limit(GENERATED_ROWS)
                .toList();
        check(function, List.of(argumentTypes), rows);
    }

    /** Checks with your own rows of arguments, none of which is null. */
    public static void check(AggregateFunction function, List<DataType> argumentTypes, List<Tuple> rows) {
        if (rows.isEmpty()) {
            throw new IllegalArgumentException("the laws cannot be checked without rows");
        }
        AggregateLaws laws = new AggregateLaws(function, argumentTypes);
        Random random = new Random(1);
        // Small states come first, so that a counter-example is short.
        for (int size = 1; size <= MAX_ROWS_PER_STATE; size++) {
            for (int trial = 0; trial < TRIALS_PER_SIZE; trial++) {
                laws.checkOn(
                        laws.draw(rows, size, random), laws.draw(rows, size, random), laws.draw(rows, size, random));
            }
        }
    }

    private Merged draw(List<Tuple> rows, int mostRows, Random random) {
        Tuple row = rows.get(random.nextInt(rows.size()));
        Merged first = new Merged(function.start(row), row.toString());
        return mostRows == 1 || random.nextInt(4) == 0 ? first : merge(first, draw(rows, mostRows - 1, random));
    }

    private void checkOn(Merged a, Merged b, Merged c) {
        double magnitude = Stream.of(a, b, c)
                .mapToDouble(part ->
                        function.finish(part.state()) instanceof Number result ? Math.abs(result.doubleValue()) : 0)
                .filter(Double::isFinite)
                .max()
                .orElse(0);
        expectSame("commutative", merge(a, b), merge(b, a), magnitude);
        expectSame("associative", merge(merge(a, b), c), merge(a, merge(b, c)), magnitude);
        // Two states may give one result and still differ in what they make of a third.
        expectSame("commutative", merge(merge(a, b), c), merge(merge(b, a), c), magnitude);
    }

    private Merged merge(Merged left, Merged right) {
        return new Merged(
                function.merge(left.state(), right.state()), "merge(" + left.text() + ", " + right.text() + ")");
    }

    private void expectSame(String law, Merged one, Merged other, double magnitude) {
        Object first = function.finish(one.state());
        Object second = function.finish(other.state());
        if (!agree(first, second, magnitude)) {
            throw new AssertionError("The aggregate " + name + " is not " + law
                    + ". With each row's arguments in brackets:\n  " + one.text() + " gives " + Tuple.of(first) + "\n  "
                    + other.text() + " gives " + Tuple.of(second));
        }
    }

    private boolean agree(@Nullable Object first, @Nullable Object second, double magnitude) {
        DataType type = function.resultType();
        if (!(first instanceof Number one && second instanceof Number other)) {
            return Objects.deepEquals(first, second);
        }
        if (!type.isFloating()) {
            return new BigDecimal(one.toString()).compareTo(new BigDecimal(other.toString())) == 0;
        }
        double x = one.doubleValue();
        double y = other.doubleValue();
        double tolerance = type.kind() == DataType.Kind.FLOAT ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
        return (Double.isFinite(x) && Double.isFinite(y))
                ? Math.abs(x - y) <= tolerance * Math.max(magnitude, Math.abs(x))
                : Double.compare(x, y) == 0;
    }

    private static Object sample(DataType type, int digit) {
        String text = digit == 0 ? "" : Character.toString('j' + digit).repeat(1 + Math.floorMod(digit, 3));
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(digit > 0);
            case TINYINT, SMALLINT, INT, BIGINT -> Long.valueOf(digit);
            case FLOAT -> Float.valueOf(digit / 2f);
            case DOUBLE -> Double.valueOf(digit / 2.0);
            case DECIMAL -> BigDecimal.valueOf(digit, type.scale());
            case STRING -> text;
            case BINARY -> text.getBytes(UTF_8);
            case DATE -> LocalDate.EPOCH.plusDays(digit);
            case TIMESTAMP, TIMESTAMP_NTZ -> LocalDate.EPOCH.atStartOfDay().plusHours(digit);
            case NULL, LIST, MAP, STRUCT ->
                throw new IllegalArgumentException("there are no values of " + type + " to check with");
        };
    }
}
