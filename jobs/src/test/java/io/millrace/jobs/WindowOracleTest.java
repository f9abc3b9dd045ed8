package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.window.WindowCall;
import io.millrace.combiners.window.WindowFrame;
import io.millrace.combiners.window.WindowFrame.Bound;
import io.millrace.combiners.window.WindowFunctions;
import io.millrace.core.RunRecord;
import io.millrace.jobs.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Window functions against DuckDB, over small partitions and one that is far larger than a task's memory. */
class WindowOracleTest {
    private static final int ID = 0;
    private static final int PARTITION = 1;
    private static final int TIED = 2;
    private static final int TIED_MINUS_3 = 5;
    private static final int TIED_PLUS_40 = 6;
    private static final Expr NUMBER = new Expr.ColumnRef(3, "n", DataType.BIGINT);
    private static final Expr TEXT = new Expr.ColumnRef(4, "s", DataType.STRING);
    private static final Bound UNBOUNDED = new WindowFrame.Unbounded();

    private static Oracle oracle;
    private static PlanNode table;

    private final List<WindowCall> calls = new ArrayList<>();
    private final List<String> expected = new ArrayList<>();

    @BeforeAll
    static void createTable() throws Exception {
        oracle = new Oracle();
        String columns =
                "i as id, case when %s > 0 then 0 else nullif(%s, 1) end as p, nullif(%s, 0) as k, nullif(%s, 0)::bigint * 1000003 as n,"
                        + " case when %s = 0 and i not between 9000 and 20000 then 'text ' || %s end as s, k - 3 as below, k + 40 as above";
        table = oracle.read(oracle.table(
                "rows",
                columns.formatted(
                        Oracle.pick(1, 4),
                        Oracle.pick(2, 1500),
                        Oracle.pick(3, 60),
                        Oracle.pick(4, 9),
                        Oracle.pick(5, 3),
                        Oracle.pick(6, 999)),
                32_000));
    }

    @AfterAll
    static void close() throws Exception {
        oracle.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void framesOfRows(boolean spills) throws Exception {
        rows(UNBOUNDED, "unbounded preceding", new WindowFrame.Rows(0), "current row");
        rows(new WindowFrame.Rows(-2), "2 preceding", new WindowFrame.Rows(1), "1 following");
        rows(new WindowFrame.Rows(-15_000), "15000 preceding", new WindowFrame.Rows(-3), "3 preceding");
        rows(new WindowFrame.Rows(2), "2 following", UNBOUNDED, "unbounded following");
        add("row_number", "", WindowFrame.WHOLE_PARTITION, false);
        add("ntile", "", WindowFrame.WHOLE_PARTITION, false, literal(7));
        for (boolean ignoreNulls : List.of(false, true)) {
            add("lag", "", WindowFrame.WHOLE_PARTITION, ignoreNulls, TEXT, literal(2));
            add("lead", "", WindowFrame.WHOLE_PARTITION, ignoreNulls, NUMBER, literal(1), literal(-1));
        }

        check(List.of(PARTITION), new PlanNode.SortKey(ID, true, false), "partition by p order by id desc", spills);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void framesOfPeersAndValues(boolean spills) throws Exception {
        Bound peers = new WindowFrame.Peers();
        aggregates("range between unbounded preceding and current row", new WindowFrame(UNBOUNDED, peers));
        aggregates(
                "range between current row and 40 following",
                new WindowFrame(peers, new WindowFrame.Value(TIED_PLUS_40)));
        aggregates(
                "range between 3 preceding and current row",
                new WindowFrame(new WindowFrame.Value(TIED_MINUS_3), peers));
        for (String function : List.of("rank", "dense_rank", "percent_rank", "cume_dist")) {
            add(function, "", WindowFrame.WHOLE_PARTITION, false);
        }

        check(
                List.of(PARTITION),
                new PlanNode.SortKey(TIED, false, spills),
                "partition by p order by k nulls " + (spills ? "first" : "last"),
                spills);
    }

    @Test
    void aggregatesThatCannotBeMergedAreJoinedBack() throws Exception {
        String whole = "rows between unbounded preceding and unbounded following";
        add("median", whole, WindowFrame.WHOLE_PARTITION, false, NUMBER);
        add("rank", "", WindowFrame.WHOLE_PARTITION, false);
        add("sum", whole, WindowFrame.WHOLE_PARTITION, false, NUMBER);

        check(List.of(PARTITION), new PlanNode.SortKey(TIED, false, false), "partition by p order by k", false);
    }

    @Test
    void allRowsMayBeOnePartition() throws Exception {
        aggregates(
                "rows between 5 preceding and current row",
                new WindowFrame(new WindowFrame.Rows(-5), new WindowFrame.Rows(0)));

        check(List.of(), new PlanNode.SortKey(ID, false, false), "order by id", true);
    }

    private void rows(Bound start, String startText, Bound end, String endText) {
        String text = "rows between " + startText + " and " + endText;
        WindowFrame frame = new WindowFrame(start, end);
        aggregates(text, frame);
        for (boolean ignoreNulls : List.of(false, true)) {
            add("first_value", text, frame, ignoreNulls, TEXT);
            add("last_value", text, frame, ignoreNulls, TEXT);
            add("nth_value", text, frame, ignoreNulls, NUMBER, literal(2));
        }
    }

    private void aggregates(String text, WindowFrame frame) {
        add("sum", text, frame, false, NUMBER);
        add("count", text, frame, false, TEXT);
        add("max", text, frame, false, TEXT);
    }

    private void add(String function, String frameText, WindowFrame frame, boolean ignoreNulls, Expr... arguments) {
        AggregateCall call = new AggregateCall(function, List.of(arguments));
        calls.add(new WindowCall(call, frame, ignoreNulls, WindowFunctions.resultType(call)));
        String list = Stream.of(arguments).map(String::valueOf).collect(Collectors.joining(", "));
        expected.add(function + "(" + list + (ignoreNulls ? " ignore nulls" : "") + ") over (%1$s " + frameText + ")");
    }

    private static Expr literal(long value) {
        return new Expr.Literal(value, DataType.INT);
    }

    private void check(List<Integer> partition, PlanNode.SortKey order, String window, boolean spills)
            throws Exception {
        List<Field> fields = new ArrayList<>(table.schema().fields());
        calls.forEach(call -> fields.add(new Field("w" + fields.size(), call.type())));
        Configuration conf = new Configuration(oracle.conf);
        if (spills) {
            conf.set("millrace.task.memory", "600k");
        }
        PlannedQuery query = new PlannedQuery(
                conf, new PlanNode.Window(table, partition, List.of(order), calls, new Schema(fields)));

        RunRecord record = oracle.check(
                spills ? query.reducers(3) : query,
                "select *, " + String.join(", ", expected).formatted(window) + " from rows");

        long spilled = record.stages().stream()
                .mapToLong(stage -> stage.counters().getOrDefault("SPILLED_ROWS", 0L))
                .sum();
        assertThat(spilled)
                .as("rows spilled by the sort and again by the window")
                .matches(rows -> spills ? rows > 45_000 : rows == 0);
    }
}
