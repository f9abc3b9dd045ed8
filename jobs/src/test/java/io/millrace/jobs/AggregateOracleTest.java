package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.Decision;
import io.millrace.core.RunRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import org.junit.jupiter.api.Test;

class AggregateOracleTest {
    private static final List<String> TYPES = List.copyOf(Oracle.AWKWARD_VALUES.keySet());

    @Property(tries = 30, seed = "4")
    void agreesWithDuckDb(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        try (Oracle oracle = new Oracle()) {
            randomCase(oracle, random).check(oracle, random);
        }
    }

    @Property(tries = 25, seed = "5")
    @Tag("slow")
    void agreesWhenReducersFetchFromDifferentAttempts(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        try (Oracle oracle = new Oracle()) {
            randomCase(oracle, random).checkWithMixedAttempts(oracle, random);
        }
    }

    @Test
    void aBucketLargerThanMemorySpillsAndLeavesNoFiles() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String path = oracle.table("t", "'key ' || (i % 40000) as k, i as v", 90_000);
            oracle.conf.set("millrace.task.memory", "64k");

            RunRecord record = oracle.check(
                    Millrace.aggregate(oracle.conf, List.of(path))
                            .by("k")
                            .aggregate("sum(v) as total")
                            .reducers(1),
                    "select k, sum(v) from t group by k");

            assertThat(record.stages().get(0).counters().get("SPILLED_ROWS")).isGreaterThan(40_000);
            assertThat(oracle.folder.resolve("tmp")).isEmptyDirectory();
        }
    }

    @Test
    void fewGroupsAreCombinedBeforeTheShuffleAndCrossItAsBlocks() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String path = oracle.table("t", "i % 100 as k, i as v", 90_000);

            RunRecord record = oracle.check(
                    Millrace.aggregate(oracle.conf, List.of(path))
                            .by("k")
                            .aggregate("avg(v) as mean")
                            .having("mean > 45000"),
                    "select k, avg(v) as mean from t group by k having mean > 45000");

            assertThat(record.stages().get(0).counters())
                    .containsEntry("SHUFFLED_ROWS", 100L)
                    .containsEntry("MAP_OUTPUT_RECORDS", 1L);
        }
    }

    @Test
    void aFewLabelsGetOneReducerAndSoOneFileHoweverManyRowsHaveThem() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String facts = oracle.table("facts", "i % 20000 as id, 'flag ' || i % 3 as flag", 900_000);
            String kinds = oracle.table("kinds", "i as id, 'kind ' || i % 5 as kind", 20_000);

            RunRecord plain = oracle.check(
                    Millrace.aggregate(oracle.conf, List.of(facts)).by("flag").aggregate("count(*) as n"),
                    "select flag, count(*) from facts group by all");
            RunRecord joined = oracle.check(
                    Millrace.join(oracle.conf, facts, kinds)
                            .on("id")
                            .by("flag, kind")
                            .aggregate("count(*) as n"),
                    "select flag, kind, count(*) from facts join kinds using (id) group by all");

            assertThat(List.of(plain, joined))
                    .allSatisfy(run -> assertThat(run.decisions())
                            .filteredOn(decision -> decision.setting().endsWith(".reducers"))
                            .extracting(Decision::value)
                            .containsExactly("1"));
        }
    }

    @Test
    void noRowsGiveOneRowWithoutKeysAndAnEmptyTableWithThem() throws Exception {
        try (Oracle oracle = new Oracle()) {
            List<String> input = List.of(oracle.table("t", "i as k, 'text' as s", 100));

            oracle.check(
                    Millrace.aggregate(oracle.conf, input).where("k < 0").aggregate("count(*), sum(k), max(s), avg(k)"),
                    "select 0, null, null, null");
            oracle.check(
                    Millrace.aggregate(oracle.conf, input)
                            .where("k < 0")
                            .by("s")
                            .aggregate("count(*) as n"),
                    "select 'a', 0 limit 0");

            assertThat(oracle.rows("select column_name, column_type from (describe actual)"))
                    .containsExactly("s|VARCHAR", "n|BIGINT");
        }
    }

    private static AggregateCase randomCase(Oracle oracle, Random random) throws Exception {
        List<String> columns = new ArrayList<>(List.of("i"));
        List<String> keys = new ArrayList<>();
        for (int key = random.nextInt(4); key > 0; key--) {
            keys.add("k" + key);
            columns.add(Oracle.column(random, TYPES.get(random.nextInt(TYPES.size())), 1 << random.nextInt(15))
                    + " as k" + key);
        }
        List<String> aggregates = new ArrayList<>(List.of("count(*)"));
        for (int value = 0; value < 3; value++) {
            columns.add(Oracle.column(random, TYPES.get(random.nextInt(TYPES.size())), 1000) + " as v" + value);
            aggregates.addAll(List.of("count(v" + value + ")", "min(v" + value + ")", "max(v" + value + ")"));
        }
        columns.add(Oracle.column(random, "integer", 1000) + " as n");
        columns.add(Oracle.column(random, "bigint", 1000) + " as big");
        columns.add(Oracle.column(random, "decimal(9,2)", 1000) + " as money");
        aggregates.addAll(List.of(
                "sum(n)",
                "avg(n)",
                "sum(money)",
                "sum(money * money)",
                "sum(cast(big as decimal(38,0)))",
                "sum(cast(n as double))"));

        String path = oracle.table("t", String.join(", ", columns), 1 + random.nextInt(20_000));
        String where = List.of("true", "i % 3 <> 0", "i > 9000", "n > 500 or money is null")
                .get(random.nextInt(4));
        String select = Stream.concat(keys.stream(), aggregates.stream()).collect(Collectors.joining(", "));
        return new AggregateCase(
                path, keys, aggregates, where, "select " + select + " from t where " + where + " group by all");
    }
}
