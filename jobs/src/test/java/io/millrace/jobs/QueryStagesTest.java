package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Values;
import io.millrace.core.PlanFacts;
import io.millrace.core.RunRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the engine does with whole queries: each is checked against DuckDB, and its mechanism by the run record. */
class QueryStagesTest {
    private static final Map<String, String> TABLES = new HashMap<>();
    private static Oracle oracle;

    @BeforeAll
    static void createTables() throws Exception {
        oracle = new Oracle();
        String sales =
                "i as id, case when %s = 0 then 7 else nullif(%s, 3) end as item, %s as shop, nullif(%s, 0) as amount";
        TABLES.put(
                "sales",
                oracle.table(
                        "sales",
                        sales.formatted(
                                Oracle.pick(1, 2), Oracle.pick(2, 6000), Oracle.pick(3, 60), Oracle.pick(4, 99)),
                        40_000));
        TABLES.put(
                "items",
                oracle.table(
                        "items",
                        "nullif(i, 5)::int as item, 'kind ' || i % 100 as kind, " + Oracle.pick(5, 100) + " as price",
                        5000));
        TABLES.put("shops", oracle.table("shops", "nullif(i, 1)::int as shop, nullif(i % 4, 0) as region", 50));
    }

    @AfterAll
    static void close() throws Exception {
        oracle.close();
    }

    private static SqlTemplate query(String sql, String... settings) {
        Configuration conf = new Configuration(oracle.conf);
        for (int key = 0; key < settings.length; key += 2) {
            conf.set("millrace." + settings[key], settings[key + 1]);
        }
        SqlTemplate query = Millrace.sql(conf, sql);
        TABLES.forEach(query::table);
        return query;
    }

    private static RunRecord check(String sql, String... settings) throws Exception {
        return oracle.check(query(sql, settings), sql);
    }

    private static long total(RunRecord record, String counter) {
        return record.stages().stream()
                .mapToLong(stage -> stage.counters().getOrDefault(counter, 0L))
                .sum();
    }

    private static long jobs(RunRecord record) {
        return record.stages().stream()
                .filter(stage -> !stage.jobId().equals(RunRecord.Stage.DRIVER))
                .count();
    }

    private static List<String> rows(SqlTemplate query) {
        List<String> rows = new ArrayList<>();
        query.run(schema -> batch -> Values.rows(schema.types(), batch)
                .forEach(row -> rows.add(row.stream().map(String::valueOf).collect(Collectors.joining("|")))));
        return rows;
    }

    @Test
    void aLocalScanTooLargeForASmallStageStillNeedsNoJob() throws Exception {
        assertThat(jobs(check("select * from sales", "driver.stage-size", "1k")))
                .isZero();
        assertThat(jobs(check("select * from sales", "driver.stage-size", "0"))).isOne();
    }

    static Stream<String> queries() {
        return Stream.of(
                "select a.shop x, b.shop y from shops a full join shops b on a.shop < b.shop - 40",
                "select a.shop x, b.shop y from shops a left join shops b on a.region is not distinct from b.region and a.shop > b.shop",
                "select item from items i where not exists (select 1 from shops s where s.shop > i.price)",
                "select u.item, kind, amount from (select item, amount from sales union all select item, price from items) u"
                        + " left join items i on u.item = i.item and u.amount > i.price",
                "select region, kind, sum(amount) total from sales join items using (item) join shops using (shop)"
                        + " group by rollup (region, kind)",
                // The filter from the last join must leave each group whole, on both sides of the outer join.
                "select g.item, n, 100 / n ratio from (select i.item, count(s.id) + 1 n from items i left join sales s"
                        + " on i.item = s.item group by i.item) g join items c on g.item = c.item where c.price < 20",
                "select * from (select id, item, row_number() over (partition by item order by id) r from sales) w"
                        + " where r <= 2 and item in (select item from items where price = 1 or item = 7)",
                "select count(*) n from sales s join items i on s.item = i.item where i.price > 1000");
    }

    @ParameterizedTest
    @MethodSource("queries")
    void smallQueriesRunWithoutAJob(String sql) throws Exception {
        assertThat(jobs(check(sql))).isZero();
    }

    @ParameterizedTest
    @MethodSource("queries")
    void theSameQueriesRunShuffledInLittleMemory(String sql) throws Exception {
        assertThat(jobs(oracle.check(
                        query(sql, "broadcast.memory", "0", "task.memory", "300k")
                                .reducers(3),
                        sql)))
                .isPositive();
    }

    @Test
    void aStarOfJoinsAndItsAggregateAreOneJobInWhateverOrderTheyAreWritten() throws Exception {
        String sql =
                "select kind, region, count(*) n from items i, shops h, sales s where s.item = i.item and s.shop = h.shop"
                        + " and price < 50 group by kind, region";

        RunRecord record = check(sql, "driver.stage-size", "0");

        assertThat(jobs(record)).isOne();
        assertThat(record.stages().stream().flatMap(stage -> stage.tasks().stream()))
                .as("no product of items and shops")
                .allMatch(task -> task.rowsOut() <= 5000);
    }

    @Test
    void aRuntimeFilterReachesBelowAnAggregate() throws Exception {
        String sql =
                "select i.item, total from items i join (select item, sum(amount) total from sales group by item) s"
                        + " on i.item = s.item where i.item <> 7 and price < ";

        assertThat(total(check(sql + 2), "PARTIAL_ROWS_IN")).as("by a list").isBetween(1L, 1000L);
        RunRecord bloom = check(sql + 15);
        assertThat(total(bloom, "PRUNED_ROWS")).isGreaterThan(10_000);
        assertThat(total(bloom, "PARTIAL_ROWS_IN")).isBetween(1L, 5000L);
    }

    @Test
    void theKeysOfOneSideSkipRowGroupsOfTheOther() throws Exception {
        RunRecord record = check("select id, amount from sales s join shops h on s.id = cast(h.shop as bigint)");

        assertThat(record.plan().tables())
                .filteredOn(use -> use.table().endsWith("sales"))
                .singleElement()
                .satisfies(use -> assertThat(use.rowsRead()).isLessThanOrEqualTo(4096));
    }

    @Test
    void aHotKeyIsSplitAfterAUnion() throws Exception {
        String sql =
                "select id, kind from (select id, item from sales union all select -id, item from sales) u join items using (item)";

        assertThat(total(oracle.check(query(sql, "broadcast.memory", "0").reducers(4), sql), "HOT_KEY_ROWS"))
                .isGreaterThan(30_000);
    }

    @Test
    void aHugeProductOfSmallTablesIsSpreadOverReducers() {
        assertThat(query("select count(*) from sales a, sales b where a.id < b.amount")
                        .reducers(4)
                        .explain())
                .contains("join.strategy = skew: it should give far more rows")
                .doesNotContain("with the broadcast");
    }

    @Test
    void equalSubplansAreComputedOnce() throws Exception {
        RunRecord record = check(
                "select a.shop, b.store from (select shop, sum(amount) x from sales group by shop) a"
                        + " join (select shop store, sum(amount) y from sales group by shop) b on a.shop = b.store + 1 and x > y");

        assertThat(record.plan().tables()).hasSize(1);
    }

    @Test
    void theRecordSaysHowEachColumnIsUsed() throws Exception {
        RunRecord record = check("select shop, count(*) n from sales where amount > 90 group by shop");

        PlanFacts.TableUse use = record.plan().tables().get(0);
        assertThat(use.rowsRead()).isEqualTo(40_000);
        assertThat(use.rowsKept())
                .hasToString(oracle.rows("select count(*) from sales where amount > 90")
                        .get(0));
        assertThat(use.columns())
                .extracting(column -> column.column() + " " + column.role())
                .containsExactlyInAnyOrder("amount RANGE", "shop GROUP");
    }

    @Test
    void theFirstRowNumbersOfEachPartitionTakeOneShuffleOfFewRows() throws Exception {
        String sql = "select amount from sales qualify row_number() over (partition by shop order by id desc) <= 2";

        RunRecord record = oracle.check(query(sql).reducers(3), sql);

        assertThat(jobs(record)).isOne();
        assertThat(record.stages().get(0).tasks())
                .filteredOn(task -> task.type() == RunRecord.Phase.REDUCE)
                .allMatch(task -> task.rowsIn() < 1000);
    }

    @Test
    void anOffsetCountsThroughAllRanges() throws Exception {
        String sql = "select id from sales order by shop desc, id offset 39000";

        assertThat(rows(query(sql).reducers(3))).isEqualTo(oracle.rows(sql));
    }

    @Test
    void aLimitStopsReading() {
        RunRecord record =
                query("select * from sales limit 3", "driver.stage-size", "10k").run(schema -> batch -> {});

        assertThat(jobs(record)).isZero();

        assertThat(record.rowsWritten()).isEqualTo(3);
        assertThat(record.stages().get(0).tasks().get(0).rowsIn()).isLessThanOrEqualTo(4096);
    }

    @Test
    void manyQueriesShareOneJvm() throws Exception {
        String sql =
                "select region, sum(amount) from sales join shops using (shop) where region > 0 group by region order by 1";
        List<Callable<List<String>>> queries = IntStream.range(0, 12)
                .<Callable<List<String>>>mapToObj(number ->
                        () -> rows(query(sql, "driver.stage-size", number % 6 == 0 ? "0" : "32m")))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(queries.size());
        try {
            for (Future<List<String>> result : threads.invokeAll(queries)) {
                assertThat(result.get()).isEqualTo(oracle.rows(sql));
            }
        } finally {
            threads.shutdown();
        }
    }
}
