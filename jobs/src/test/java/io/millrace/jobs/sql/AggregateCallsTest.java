package io.millrace.jobs.sql;

import static io.millrace.jobs.sql.Options.aggregate;
import static io.millrace.jobs.sql.Options.print;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.AggregateFunction;
import io.millrace.combiners.Tuple;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class AggregateCallsTest {
    private static final Table SALES = FakeTable.of("sales", "k int, x int, name string");

    private record Either(String name) implements AggregateFunction {
        @Override
        public DataType resultType(List<DataType> argumentTypes) {
            return argumentTypes.get(0);
        }

        @Override
        public Tuple merge(Tuple left, Tuple right) {
            return left;
        }
    }

    private static PlanNode.Aggregate planned(String aggregates, AggregateFunction... functions) {
        PlanNode plan = QueryPlanner.aggregate(
                SALES, new Clauses(null, List.of(), List.of(aggregates), null, null, List.of(functions)));
        return (PlanNode.Aggregate) (plan instanceof PlanNode.Project project ? project.input() : plan);
    }

    @Test
    void callsThatDifferInAnyPartStayApart() {
        assertThat(planned("count(x), count(distinct x), count(distinct x, k), count(x) filter (where k > 0),"
                                + " count(*) filter (where k > 0), count(x) filter (where k > 1), count(x) as again")
                        .calls())
                .map(AggregateCall::toString)
                .containsExactly(
                        "count(x)",
                        "count(DISTINCT x)",
                        "count(DISTINCT x, k)",
                        "count(x) FILTER (WHERE k > 0)",
                        "count(*) FILTER (WHERE k > 0)",
                        "count(x) FILTER (WHERE k > 1)");
    }

    @Test
    void constantsAfterTheFirstArgumentAreParameters() {
        List<AggregateCall> calls = planned("approx_percentile(x, 1 - 0.5), approx_percentile(x, 0.9), sum(1)")
                .calls();
        assertThat(calls).hasToString("[approx_percentile(x, 0.5), approx_percentile(x, 0.9), sum(1)]");
        assertThat(calls.get(0).arguments().get(1)).isInstanceOf(Expr.Literal.class);
        assertThat(calls.get(2).arguments().get(0)).isInstanceOf(Expr.ColumnRef.class);
    }

    @Test
    void filterKeepsAnArgumentFromFailing() {
        Batch rows = new Batch(
                2,
                List.of(
                        Values.column(DataType.INT, List.of(1, 2)),
                        Values.column(DataType.INT, List.of(0, 3)),
                        Values.column(DataType.STRING, List.of("a", "b"))));
        PlanNode input = planned("sum(6 div x) filter (where x <> 0)").input();
        assertThat(Interpreter.rows(input, table -> rows)).hasToString("[[null, false], [2, true]]");
    }

    @Test
    void havingMayRepeatAFilteredAggregate() {
        String call = "max(length(name)) FILTER (WHERE x > 0)";
        assertThat(print(aggregate(SALES, "--by", "k", "--agg", call + " as m", "--having", call + " > 1")))
                .contains("Aggregate [k] [max(length(name)) FILTER (WHERE x > 0)]");
    }

    @Test
    void usersFunctionIsCalledByNameAndHidesABuiltInOne() {
        Either either = new Either("Either");
        Either sum = new Either("sum");
        PlanNode.Aggregate plan = planned("EITHER(name), sum(x), min(x)", either, sum);
        assertThat(plan.calls()).map(AggregateCall::custom).containsExactly(either, sum, null);
        assertThat(plan.schema().types()).containsExactly(DataType.STRING, DataType.INT, DataType.INT);
        assertThatThrownBy(() -> planned("eithr(x)", either)).hasMessageContaining("Did you mean \"either\"?");
        assertThatThrownBy(() -> planned("either(x)", either, new Either("EITHER")))
                .hasMessageContaining("Two aggregate functions");
    }
}
