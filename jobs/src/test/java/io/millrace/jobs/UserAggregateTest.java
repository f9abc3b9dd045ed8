package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.aggregates.Longest;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateFunction;
import io.millrace.combiners.AggregateLaws;
import io.millrace.combiners.Tuple;
import io.millrace.core.RunRecord;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class UserAggregateTest {
    private record Mean(String name) implements AggregateFunction {
        @Override
        public DataType resultType(List<DataType> argumentTypes) {
            if (!argumentTypes.get(0).isIntegral()) {
                throw new IllegalArgumentException("only whole numbers");
            }
            return DataType.DOUBLE;
        }

        @Override
        public List<DataType> stateTypes(List<DataType> argumentTypes) {
            return List.of(DataType.BIGINT, DataType.INT);
        }

        @Override
        public Tuple start(Tuple row) {
            if (row.getLong(0) < 0) {
                throw new ArithmeticException("negative");
            }
            return Tuple.of(row.getLong(0), 1);
        }

        @Override
        public Tuple merge(Tuple left, Tuple right) {
            return Tuple.of(left.getLong(0) + right.getLong(0), left.getLong(1) + right.getLong(1));
        }

        @Override
        public Object finish(Tuple state) {
            return state.getDouble(0) / state.getLong(1);
        }
    }

    @Test
    void usersFunctionsCombineSpillAndTakeDistinctAndFilter() throws Exception {
        AggregateLaws.check(new Longest(Longest.Ties.GREATEST), DataType.STRING);
        try (Oracle oracle = new Oracle()) {
            String path = oracle.table(
                    "t", "i % 3001 as k, nullif(i % 13 - 1, 5) as n, repeat('x', i % 9) || i as s", 30_000);
            oracle.conf.set("millrace.task.memory", "256k");

            RunRecord record = oracle.check(
                    Millrace.aggregate(oracle.conf, List.of(path))
                            .function(new Mean("MyMean"))
                            .function(new Longest(Longest.Ties.GREATEST))
                            .by("k")
                            .aggregate("mymean(n) filter (where n > 10), MYMEAN(distinct n + 1), longest(s)")
                            .reducers(2),
                    "select k, avg(n) filter (where n > 10), avg(distinct n + 1), max((length(s), s))[2] from t group by k");

            assertThat(record.stages().get(0).counters().get("SPILLED_ROWS")).isPositive();
        }
    }

    @Test
    void mistakesNameTheFunction() throws Exception {
        try (Oracle oracle = new Oracle()) {
            List<String> input = List.of(oracle.table("t", "i - 1 as n, 'text' as s", 10));
            Function<String, AggregateTemplate> computing = aggregate -> Millrace.aggregate(oracle.conf, input)
                    .function(new Mean("mine"))
                    .function(new Longest(new Object()))
                    .aggregate(aggregate)
                    .output(oracle.newOutput());

            assertThatThrownBy(() -> computing.apply("mine(s)").run())
                    .hasMessageContainingAll("TYPE_MISMATCH", "mine", "only whole numbers");
            assertThatThrownBy(() -> computing.apply("mine(n)").run())
                    .hasMessageContainingAll("INVALID_ARGUMENT", "Mean.start", "negative");
            assertThatThrownBy(() -> computing.apply("longest(s)").run())
                    .hasMessageContainingAll(
                            "INVALID_OPTION", "Longest", "java.lang.Object, which is not Serializable");
        }
    }
}
