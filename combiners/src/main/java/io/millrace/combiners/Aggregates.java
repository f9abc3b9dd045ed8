package io.millrace.combiners;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The built-in aggregate functions, with Spark's names and result types. */
public final class Aggregates {
    /** Those whose result is the same with DISTINCT. */
    private static final Set<String> IGNORING_DUPLICATES = Set.of(
            "min", "max", "min_by", "max_by", "bool_and", "every", "bool_or", "any", "some", "approx_count_distinct");

    private static final Set<String> EXACT_PERCENTILES = Set.of("median", "percentile");
    private static final Set<String> APPROXIMATE_PERCENTILES = Set.of("approx_percentile", "percentile_approx");
    private static final Set<String> TOTALS = Set.of(
            "count",
            "count_if",
            "sum",
            "avg",
            "mean",
            "variance",
            "var_samp",
            "var_pop",
            "stddev",
            "std",
            "stddev_samp",
            "stddev_pop");
    private static final Set<String> NAMES = Stream.of(
                    IGNORING_DUPLICATES, EXACT_PERCENTILES, APPROXIMATE_PERCENTILES, TOTALS)
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private Aggregates() {}

    public static Set<String> names() {
        return NAMES;
    }

    /** Throws {@code TYPE_MISMATCH} if the function does not take such arguments. */
    public static DataType resultType(AggregateCall call) {
        if (needsDistinctValues(call)) {
            IntStream.range(0, call.arguments().size()).forEach(new Arguments(call)::flat);
        }
        if (isExactPercentile(call)) {
            fractionOf(call);
            return DataType.DOUBLE;
        }
        return algebra(call).resultType();
    }

    /** Whether partial results of the call can be merged, as they cannot for DISTINCT and exact percentiles. */
    public static boolean isFoldable(AggregateCall call) {
        return !needsDistinctValues(call) && !isExactPercentile(call);
    }

    public static boolean isApproximatePercentile(AggregateCall call) {
        return isOneOf(APPROXIMATE_PERCENTILES, call);
    }

    static boolean needsDistinctValues(AggregateCall call) {
        return call.distinct() && !isOneOf(IGNORING_DUPLICATES, call);
    }

    /** Such an aggregate has no algebra: nothing smaller than all the values stands for them. */
    static boolean isExactPercentile(AggregateCall call) {
        return isOneOf(EXACT_PERCENTILES, call);
    }

    /** Checks an exact percentile's arguments too. */
    static double fractionOf(AggregateCall call) {
        int count = call.function().equals("median") ? 1 : 2;
        Arguments arguments = new Arguments(call).count(count, count);
        arguments.number();
        return arguments.has(1) ? arguments.fraction() : 0.5;
    }

    /** The arguments that are read from the rows. Any others follow them, and are parameters. */
    static List<Operand> operands(AggregateCall call) {
        List<Operand> all = new Arguments(call).all();
        return isExactPercentile(call) || isOneOf(APPROXIMATE_PERCENTILES, call) ? all.subList(0, 1) : all;
    }

    /** The algebra over whichever rows it is given: DISTINCT is its caller's concern. */
    static Algebra algebra(AggregateCall call) {
        Arguments arguments = new Arguments(call);
        AggregateFunction custom = call.custom();
        if (custom != null) {
            return new UserFold(custom, arguments.all()).algebra();
        }
        return switch (call.function()) {
            case "count" -> count(call, arguments);
            case "count_if" ->
                Algebra.ofCount(new ColumnFold(
                        ColumnFold.Operation.EXACT_SUM, arguments.count(1, 1).condition()));
            case "sum" -> new Totals(call, arguments.count(1, 1).number()).sum();
            case "avg", "mean" -> new Totals(call, arguments.count(1, 1).number()).average();
            case "min" -> fold(ColumnFold.Operation.MIN, arguments.count(1, 1).flat(0));
            case "max" -> fold(ColumnFold.Operation.MAX, arguments.count(1, 1).flat(0));
            case "bool_and", "every" ->
                fold(ColumnFold.Operation.MIN, arguments.count(1, 1).condition());
            case "bool_or", "any", "some" ->
                fold(ColumnFold.Operation.MAX, arguments.count(1, 1).condition());
            case "min_by" -> new BestBy(Extreme.MIN, arguments.count(2, 2).any(0), arguments.flat(1)).algebra();
            case "max_by" -> new BestBy(Extreme.MAX, arguments.count(2, 2).any(0), arguments.flat(1)).algebra();
            case "variance", "var_samp" -> moments(arguments).variance(Moments.Divisor.SAMPLE);
            case "var_pop" -> moments(arguments).variance(Moments.Divisor.POPULATION);
            case "stddev", "std", "stddev_samp" -> moments(arguments).standardDeviation(Moments.Divisor.SAMPLE);
            case "stddev_pop" -> moments(arguments).standardDeviation(Moments.Divisor.POPULATION);
            case "approx_count_distinct" -> approximateDistinct(arguments.count(1, 2));
            case "approx_percentile", "percentile_approx" -> approximatePercentile(arguments.count(2, 3));
            default ->
                throw new MillraceException(
                        ErrorCode.UNKNOWN_FUNCTION,
                        "There is no aggregate " + call.function() + ". Use one of " + new TreeSet<>(NAMES) + ".");
        };
    }

    private static boolean isOneOf(Set<String> names, AggregateCall call) {
        return call.custom() == null && names.contains(call.function());
    }

    private static Algebra count(AggregateCall call, Arguments arguments) {
        Expr.ColumnRef filter = call.filter();
        boolean countsFilter = filter != null && !arguments.has(0);
        return Algebra.ofCount(
                new CountFold(countsFilter ? List.of(new Operand(requireNonNull(filter), filter)) : arguments.all()));
    }

    private static Algebra fold(ColumnFold.Operation operation, Operand argument) {
        return Algebra.ofFold(new ColumnFold(operation, argument));
    }

    private static Moments moments(Arguments arguments) {
        return new Moments(arguments.count(1, 1).number().as(DataType.DOUBLE));
    }

    private static Algebra approximateDistinct(Arguments arguments) {
        double error = arguments.has(1)
                ? arguments.parameter(1, "a relative standard deviation", ApproximateDistinct.LEAST_ERROR, 1)
                : ApproximateDistinct.DEFAULT_ERROR;
        return ApproximateDistinct.algebra(arguments.flat(0), error);
    }

    private static Algebra approximatePercentile(Arguments arguments) {
        double accuracy = arguments.has(2)
                ? arguments.parameter(2, "an accuracy", 1, ApproximatePercentile.MAX_ACCURACY)
                : ApproximatePercentile.DEFAULT_ACCURACY;
        return ApproximatePercentile.algebra(arguments.numberOrTime(), arguments.fraction(), (int) Math.ceil(accuracy));
    }
}
