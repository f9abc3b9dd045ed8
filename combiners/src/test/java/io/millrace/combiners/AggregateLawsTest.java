package io.millrace.combiners;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;

class AggregateLawsTest {
    private record Binary(String name, DataType type, BinaryOperator<Tuple> merge) implements AggregateFunction {
        @Override
        public DataType resultType(List<DataType> argumentTypes) {
            return type;
        }

        @Override
        public Tuple merge(Tuple left, Tuple right) {
            return merge.apply(left, right);
        }
    }

    /** Its result is always the total, but a later merge can tell which row came first. */
    private record HiddenOrder(String name) implements AggregateFunction {
        @Override
        public DataType resultType(List<DataType> argumentTypes) {
            return DataType.BIGINT;
        }

        @Override
        public List<DataType> stateTypes(List<DataType> argumentTypes) {
            return List.of(DataType.BIGINT, DataType.BIGINT);
        }

        @Override
        public Tuple start(Tuple arguments) {
            return Tuple.of(arguments.getLong(0), 0L);
        }

        @Override
        public Tuple merge(Tuple left, Tuple right) {
            return Tuple.of(left.getLong(0) + right.getLong(0) + left.getLong(1) + right.getLong(1), left.getLong(0));
        }
    }

    @Test
    void lawfulFunctionsPassDespiteRounding() {
        AggregateFunction sum =
                new Binary("total", DataType.DOUBLE, (a, b) -> Tuple.of(a.getDouble(0) + b.getDouble(0)));
        List<Tuple> rows = List.of(Tuple.of(0.1), Tuple.of(0.2), Tuple.of(-0.3), Tuple.of(1e-3));

        assertThatCode(() -> AggregateLaws.check(sum, List.of(DataType.DOUBLE), rows))
                .doesNotThrowAnyException();
    }

    @Test
    void concatenationIsNotCommutative() {
        AggregateFunction glue = new Binary("glue", DataType.STRING, (a, b) -> Tuple.of("" + a.get(0) + b.get(0)));

        assertThatThrownBy(() ->
                        AggregateLaws.check(glue, List.of(DataType.STRING), List.of(Tuple.of("x"), Tuple.of("y"))))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "glue is not commutative", "merge([x], [y]) gives [xy]", "merge([y], [x]) gives [yx]");
    }

    @Test
    void aMeanOfMeansIsNotAssociative() {
        AggregateFunction mean =
                new Binary("middle", DataType.DOUBLE, (a, b) -> Tuple.of((a.getDouble(0) + b.getDouble(0)) / 2));

        assertThatThrownBy(() -> AggregateLaws.check(mean, DataType.DOUBLE))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("middle is not associative", "merge(merge([");
    }

    @Test
    void aDifferenceThatOnlyALaterMergeShowsIsFound() {
        assertThatThrownBy(() -> AggregateLaws.check(new HiddenOrder("hidden"), DataType.BIGINT))
                .isInstanceOf(AssertionError.class);
    }

    @Test
    void aStateThatDoesNotFitItsTypeIsRefused() {
        AggregateFunction sum = new Binary("total", DataType.TINYINT, (a, b) -> Tuple.of(a.getLong(0) + b.getLong(0)));

        assertThatThrownBy(() -> AggregateLaws.check(sum, List.of(DataType.TINYINT), List.of(Tuple.of(100L))))
                .hasMessageContainingAll("INVALID_ARGUMENT", "total", "merge", "200, which is no tinyint");
    }
}
