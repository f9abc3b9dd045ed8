package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.RunRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import org.junit.jupiter.api.Test;

/** DISTINCT, FILTER, and the aggregates beyond sums and extremes. */
class AggregateFunctionsOracleTest {
    private static final List<String> TYPES = List.copyOf(Oracle.AWKWARD_VALUES.keySet());

    /** Ours, and after a bar DuckDB's where that differs. F stands for a FILTER clause or none. */
    private static final List<String> AGGREGATES = List.of(
            "count(*)F",
            "count(v)F",
            "count(distinct v)F",
            "count(distinct w)F",
            "count(distinct v, w)F|count(distinct case when v is not null and w is not null then (v, w) end)F",
            "sum(distinct n)F",
            "avg(distinct n)F",
            "sum(distinct money)F",
            "sum(money)F",
            "max(distinct v)F",
            "min(w)F",
            "count_if(n > 100)F|coalesce(sum((n > 100)::int)F, 0)",
            "bool_and(n > 3)F",
            "bool_or(n = 7)F",
            "max_by(v, i)F|arg_max_null(v, i)F",
            "min_by(w, cast(i as string))F|arg_min_null(w, i::varchar)F",
            "min_by(n, n)F|min(n)F",
            "max_by(money, cast(money as decimal(30,2)))F|max(money)F",
            "median(n)F|median(n::double)F",
            "median(distinct n)F|median(distinct n::double)F",
            "percentile(n, 0.25)F|quantile_cont(n::double, 0.25)F",
            "percentile(i, 1)F|max(i)F",
            "approx_percentile(money, 0.5)F|quantile_disc(money, 0.5)F",
            "percentile_approx(distinct n, 0.75)F|quantile_disc(distinct n, 0.75)F",
            "approx_count_distinct(n % 3)F|count(distinct n % 3)F");

    @Property(tries = 15, seed = "6")
    void agreesWithDuckDb(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        try (Oracle oracle = new Oracle()) {
            randomCase(oracle, random).check(oracle, random);
        }
    }

    @Property(tries = 30, seed = "7")
    @Tag("slow")
    void agreesWhenReducersFetchFromDifferentAttempts(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        try (Oracle oracle = new Oracle()) {
            randomCase(oracle, random).checkWithMixedAttempts(oracle, random);
        }
    }

    @Test
    void variancesFarFromZeroKeepTheirDigits() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String path = oracle.table("t", "least(i % 50, i // 10) as k, 1e9::double + i % 7 as x, i", 20_000);
            String all =
                    "round(variance(x), 3), round(var_pop(x), 3), round(stddev(x), 3), round(stddev_pop(distinct x), 3),"
                            + " var_samp(x) filter (where i = 500), var_pop(x) filter (where i = 500)";

            oracle.check(
                    Millrace.aggregate(oracle.conf, List.of(path))
                            .by("k")
                            .aggregate(all)
                            .reducers(3)
                            .splitSize(16_384),
                    "select k, " + all + " from t group by k");
        }
    }

    @Test
    void aHotGroupsDistinctValuesSpreadOverTheReducers() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String path = oracle.table("t", "case when i % 10 = 0 then i % 70 else -1 end as k, i // 2 as v", 100_000);

            RunRecord record = oracle.check(
                    Millrace.aggregate(oracle.conf, List.of(path))
                            .by("k")
                            .aggregate("count(distinct v), sum(v)")
                            .reducers(16),
                    "select k, count(distinct v), sum(v) from t group by k");

            LongSummaryStatistics loads = record.stages().get(0).tasks().stream()
                    .filter(task -> task.type() == RunRecord.Phase.REDUCE)
                    .mapToLong(RunRecord.Task::rowsIn)
                    .summaryStatistics();
            assertThat((double) loads.getMax()).isLessThan(1.2 * loads.getAverage());
            assertThat(record.stages()).hasSize(2);
            assertThat(record.stages().get(1).counters().get("SHUFFLED_ROWS")).isLessThanOrEqualTo(8 * 16);
        }
    }

    @Test
    void theDistinctValuesOfSmallGroupsNeedOneShuffle() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String path = oracle.table("t", "i % 5000 as k, i % 7 as v", 50_000);

            RunRecord record = oracle.check(
                    Millrace.aggregate(oracle.conf, List.of(path))
                            .by("k")
                            .aggregate("count(distinct v), sum(v)")
                            .reducers(4),
                    "select k, count(distinct v), sum(v) from t group by k");

            assertThat(record.stages()).hasSize(1);
        }
    }

    @Test
    void aGroupLargerThanMemoryHasAnExactMedianWithoutACombiner() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String value = "case when i % 11 > 0 then (" + Oracle.pick(1, 1_000_000) + " - 500000) / 8 end as v";
            String path = oracle.table("t", "case when i % 10 = 0 then i else -1 end as k, " + value, 150_000);
            oracle.conf.set("millrace.task.memory", "256k");
            AggregateTemplate template = Millrace.aggregate(oracle.conf, List.of(path))
                    .by("k")
                    .aggregate("median(v), percentile(v, 0), percentile(v, 0.125)")
                    .reducers(2);

            assertThat(template.explain()).contains("cannot be combined and runs without a combiner");
            RunRecord record =
                    oracle.check(template, "select k, median(v), min(v), quantile_cont(v, 0.125) from t group by k");

            assertThat(record.stages()).hasSize(1);
            assertThat(record.stages().get(0).counters()).containsEntry("SHUFFLED_ROWS", 150_000L);
            assertThat(record.stages().get(0).counters().get("SPILLED_ROWS")).isGreaterThan(135_000);
            assertThat(oracle.folder.resolve("tmp")).isEmptyDirectory();
        }
    }

    @Test
    void theBestRowsValueMayBeNested() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String value = "case when i % 7 > 0 then {'tags': ['tag ' || i % 5, null], 'n': i} end as v";
            String path = oracle.table("t", "i % 700 as k, i, " + value, 30_000);

            oracle.check(
                    Millrace.aggregate(oracle.conf, List.of(path))
                            .by("k")
                            .aggregate("max_by(v, i), min_by(v, i) filter (where k > 9)")
                            .splitSize(65_536),
                    "select k, arg_max_null(v, i), arg_min_null(v, i) filter (where k > 9) from t group by k");
        }
    }

    @Test
    void noRowsGiveZeroCountsAndOtherwiseNulls() throws Exception {
        try (Oracle oracle = new Oracle()) {
            List<String> input = List.of(oracle.table("t", "i as k, 'text' as s", 100));
            for (int reducers : new int[] {1, 3}) {
                oracle.check(
                        Millrace.aggregate(oracle.conf, input)
                                .where("k < 0")
                                .aggregate("count(distinct k), count_if(k > 0), approx_count_distinct(s), median(k)")
                                .aggregate("approx_percentile(k, 0.5), max_by(s, k), stddev(k), bool_or(k > 0)")
                                .reducers(reducers),
                        "select 0, 0, 0, null, null, null, null, null");
            }
        }
    }

    private static AggregateCase randomCase(Oracle oracle, Random random) throws Exception {
        List<String> columns = new ArrayList<>(List.of("i"));
        List<String> keys = new ArrayList<>();
        for (int key = random.nextInt(3); key > 0; key--) {
            keys.add("k" + key);
            columns.add(anyColumn(random, 1 << random.nextInt(13)) + " as k" + key);
        }
        columns.add(anyColumn(random, 1 << random.nextInt(14)) + " as v");
        columns.add(anyColumn(random, 100) + " as w");
        columns.add(Oracle.column(random, "integer", 1000) + " as n");
        columns.add(Oracle.column(random, "decimal(9,2)", 1000) + " as money");

        List<String> ours = new ArrayList<>();
        List<String> theirs = new ArrayList<>(keys);
        for (int count = 1 + random.nextInt(8); count > 0; count--) {
            String filter = List.of("", "", " filter (where n % 2 = 0)", " filter (where i > 9000)")
                    .get(random.nextInt(4));
            String[] spellings = AGGREGATES
                    .get(random.nextInt(AGGREGATES.size()))
                    .replace("F", filter)
                    .split("\\|", -1);
            ours.add(spellings[0] + " as a" + count);
            theirs.add(spellings[spellings.length - 1]);
        }
        String path = oracle.table("t", String.join(", ", columns), 1 + random.nextInt(15_000));
        String groups = keys.isEmpty() ? "" : " group by " + String.join(", ", keys);
        return new AggregateCase(path, keys, ours, "true", "select " + String.join(", ", theirs) + " from t" + groups);
    }

    private static String anyColumn(Random random, int spread) {
        return Oracle.column(random, TYPES.get(random.nextInt(TYPES.size())), spread);
    }
}
