package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.RunRecord;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortOracleTest {
    private static final List<String> TYPES = List.copyOf(Oracle.AWKWARD_VALUES.keySet());

    @Property(tries = 25, seed = "21")
    void partFilesAreInOrderByName(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        try (Oracle oracle = new Oracle()) {
            List<String> input = randomTable(oracle, random);
            String order = randomOrder(random);
            SortTemplate sort = tuned(
                    oracle, random, Millrace.sort(oracle.conf, input).by(order).select("i, a"));
            String limit = "";
            if (random.nextInt(3) == 0) {
                int rows = List.of(0, 7, 5000).get(random.nextInt(3));
                sort.limit(rows);
                limit = " limit " + rows;
            }
            Path output = oracle.newOutput();

            sort.output(output).run();

            assertThat(oracle.rows(inFileOrder("i", output + "/*.parquet")))
                    .isEqualTo(oracle.rows("select i from t order by " + order + limit));
        }
    }

    @Property(tries = 25, seed = "22")
    void topAndDedupKeepEachGroupsFirstRows(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        try (Oracle oracle = new Oracle()) {
            List<String> input = randomTable(oracle, random);
            String order = randomOrder(random);
            String groups = List.of("c", "a, c", "i % 3").get(random.nextInt(3));
            int limit = List.of(1, 1, 3, 1000).get(random.nextInt(4));
            Template<?> template = limit == 1
                    ? Millrace.dedup(oracle.conf, input).by(groups).keep(order)
                    : Millrace.top(oracle.conf, input).per(groups).by(order).limit(limit);

            oracle.check(
                    tuned(oracle, random, template),
                    "from t qualify row_number() over (partition by " + groups + " order by " + order + ") <= "
                            + limit);
        }
    }

    @Test
    void dedupWithoutAKeyDropsEqualRows() throws Exception {
        try (Oracle oracle = new Oracle()) {
            List<String> input = List.of(oracle.table("t", "nullif(i % 7, 0) as a, 'x' || i % 11 as b", 300_000));

            RunRecord record = oracle.check(Millrace.dedup(oracle.conf, input), "select distinct * from t");

            assertThat(record.stages().get(0).counters()).containsEntry("SHUFFLED_ROWS", 77L);
        }
    }

    @Test
    void oneDistinctKeyLoadsFourReducersEvenly() throws Exception {
        try (Oracle oracle = new Oracle()) {
            List<String> input = List.of(oracle.table("t", "'same' as k, i", 40_000));

            RunRecord record =
                    oracle.check(Millrace.sort(oracle.conf, input).by("k").reducers(4), "from t");

            assertThat(record.stages().get(0).tasks().stream().filter(task -> task.type() == RunRecord.Phase.REDUCE))
                    .hasSize(4)
                    .allMatch(task -> Math.abs(task.rowsOut() - 10_000) < 10);
        }
    }

    @Test
    void aSortedResultStaysInOrderWithinItsPartitions() throws Exception {
        try (Oracle oracle = new Oracle()) {
            List<String> input = List.of(oracle.table("t", "i, hash(i) % 1000003 as v", 30_000));
            Path output = oracle.newOutput();

            RunRecord record = Millrace.sort(oracle.conf, input)
                    .by("v desc, i")
                    .select("i, i % 3 as p")
                    .partitionBy(List.of("p"))
                    .reducers(4)
                    .output(output)
                    .run();

            assertThat(record.partitionsWritten()).containsExactly("p=0", "p=1", "p=2");
            assertThat(oracle.rows(inFileOrder("p, i", output + "/*/*.parquet")))
                    .isEqualTo(oracle.rows("select i % 3, i from t order by 1, v desc, i"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select i, i % 3 as p from t order by v desc, i offset 100",
                "select i, i % 3 as p from t order by v desc, i limit 20000 offset 100",
                "select i, i % 3 as p from (select * from t order by v desc, i limit 20000) where i % 5 > 0",
                "select i, i % 3 as p from (select * from t order by v desc, i offset 7) where i % 5 > 0 limit 9000",
                "select i, i % 3 as p from t order by v desc, i limit 20000",
                "select i, p from (select i, i % 3 as p, v / (i + 1) as q from t order by v desc, i) where q > 9 limit 900"
            })
    void aQuerysOrderOutlastsWhatKeepsItAndItsPartitions(String query) throws Exception {
        try (Oracle oracle = new Oracle()) {
            String input = oracle.table("t", "i, (hash(i) % 1000003)::int as v", 30_000);
            Path whole = oracle.newOutput();
            Path partitioned = oracle.newOutput();

            Millrace.sql(oracle.conf, query)
                    .table("t", input)
                    .reducers(4)
                    .output(whole)
                    .run();
            Millrace.sql(oracle.conf, query)
                    .table("t", input)
                    .partitionBy(List.of("p"))
                    .reducers(4)
                    .output(partitioned)
                    .run();

            List<String> expected = oracle.rows(query);
            assertThat(oracle.rows(inFileOrder("i, p", whole + "/*.parquet"))).isEqualTo(expected);
            expected.sort(Comparator.comparing(row -> row.substring(row.indexOf('|'))));
            assertThat(oracle.rows(inFileOrder("i, p", partitioned + "/*/*.parquet")))
                    .isEqualTo(expected);
        }
    }

    @Test
    void anAggregatesResultIsPartitionedIntoOneFileEachButAtReducersBorders() throws Exception {
        try (Oracle oracle = new Oracle()) {
            List<String> input = List.of(oracle.table("t", "i % 200 as p, i % 20000 as k", 60_000));
            Path output = oracle.newOutput();

            RunRecord record = Millrace.aggregate(oracle.conf, input)
                    .by("p, k")
                    .aggregate("count(*) as n")
                    .partitionBy(List.of("P"))
                    .reducers(3)
                    .output(output)
                    .run();

            String files = "read_parquet('" + output + "/*/*.parquet', filename = true)";
            assertThat(oracle.rows("select p, k, n from " + files + " order by all"))
                    .isEqualTo(oracle.rows("select p, k, count(*) from t group by all order by all"));
            assertThat(oracle.rows("select count(distinct filename) between 200 and 202 from " + files))
                    .containsExactly("true");
            assertThat(record.stages().get(1).tasks().stream().filter(task -> task.type() == RunRecord.Phase.REDUCE))
                    .allMatch(task -> task.rowsOut() > 5000);
        }
    }

    private static String inFileOrder(String columns, String glob) {
        return "select " + columns + " from read_parquet('" + glob
                + "', filename = true, file_row_number = true) order by filename, file_row_number";
    }

    private static List<String> randomTable(Oracle oracle, Random random) throws Exception {
        String columns = Stream.of("a", "b", "c")
                .map(name -> Oracle.column(random, TYPES.get(random.nextInt(TYPES.size())), 1 << random.nextInt(14))
                        + " as " + name)
                .collect(Collectors.joining(", "));
        return List.of(oracle.table("t", "i, " + columns, 1 + random.nextInt(15_000)));
    }

    /** The row number comes last, so that nothing ties. */
    private static String randomOrder(Random random) {
        return Stream.of("a", "b")
                        .map(name -> name
                                + (random.nextBoolean() ? " desc" : " asc")
                                + (random.nextBoolean() ? " nulls first" : " nulls last"))
                        .collect(Collectors.joining(", "))
                + ", i";
    }

    private static <T extends Template<?>> T tuned(Oracle oracle, Random random, T template) {
        if (random.nextBoolean()) {
            oracle.conf.setLong("millrace.task.memory", 32_768L << random.nextInt(6));
        }
        template.reducers(List.of(1, 3, 12).get(random.nextInt(3))).splitSize(65_536L << random.nextInt(5));
        return template;
    }
}
