package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.RunRecord;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Tables;
import io.millrace.jobs.lower.Overrides;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.Clauses;
import io.millrace.jobs.sql.JoinSide;
import io.millrace.jobs.sql.QueryPlanner;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinOracleTest {
    private static final List<String> KEY_TYPES =
            List.of("integer", "bigint", "double", "decimal(9,2)", "decimal(38,4)", "varchar", "date", "timestamp");

    private static final List<String> CONDITIONS = List.of(
            "",
            "",
            " and a_id < b_id",
            " and (a_id + b_id) % 53 = 0",
            " and (a_value is null or b_value is not null) and a_id % 5 <> 0");

    private record Case(
            String left, String right, String on, JoinType type, String rightWhere, Clauses clauses, String sql) {}

    @Property(tries = 72, seed = "6")
    void agreesWithDuckDb(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        try (Oracle oracle = new Oracle()) {
            Case query = randomCase(oracle, random);
            if (random.nextBoolean()) {
                oracle.conf.setLong("millrace.task.memory", 8192L << random.nextInt(7));
            }
            JoinTemplate template = Millrace.join(oracle.conf, query.left(), query.right())
                    .on(query.on())
                    .type(query.type())
                    .rightWhere(query.rightWhere())
                    .select(query.clauses().select())
                    .strategy(JoinStrategy.values()[random.nextInt(JoinStrategy.values().length)])
                    .reducers(List.of(1, 4, 24).get(random.nextInt(3)))
                    .splitSize(32_768L << random.nextInt(6));
            query.clauses().by().forEach(template::by);
            query.clauses().aggregates().forEach(template::aggregate);

            oracle.check(template, query.sql());
        }
    }

    @Property(tries = 60, seed = "7")
    @Tag("slow")
    void agreesWhenReducersFetchFromDifferentAttempts(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        try (Oracle oracle = new Oracle()) {
            Case query = randomCase(oracle, random);
            PlanNode plan = QueryPlanner.join(
                    new JoinSide(Tables.open(oracle.conf, List.of(query.left()), ReadOptions.INFERRED), null),
                    new JoinSide(
                            Tables.open(oracle.conf, List.of(query.right()), ReadOptions.INFERRED), query.rightWhere()),
                    query.on(),
                    query.type(),
                    query.clauses());
            Overrides overrides =
                    new Overrides(JoinStrategy.SKEW, OptionalInt.of(2 + random.nextInt(200)), OptionalLong.of(100_000));

            oracle.assertSameRows(MixedAttempts.run(oracle, plan, overrides, random), query.sql());
        }
    }

    @Test
    void keysOfDifferentTypesMatchByValue() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String left = oracle.table("a", "i::integer as k, (i / 2)::decimal(9,1) as d", 300);
            String right = oracle.table("b", "i * 2 as k, i::decimal(30,3) as d", 300);

            RunRecord record = oracle.check(
                    Millrace.join(oracle.conf, left, right)
                            .on("k, d")
                            .strategy(JoinStrategy.HASH)
                            .reducers(3),
                    "select k, d from a join b using (k, d)");

            assertThat(record.rowsWritten()).isEqualTo(150);
        }
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void oneKeyLargerThanMemoryOnBothSidesIsJoinedFromDisk(JoinType type) throws Exception {
        try (Oracle oracle = new Oracle()) {
            String left = oracle.table("a", "if(i < 600, 1, if(i % 2 = 0, null, i)) as k, i", 900);
            String right = oracle.table("b", "if(i < 400, 1, -i) as k, i as j", 450);
            oracle.conf.set("millrace.task.memory", "8k");

            for (String on : List.of("l.k = r.k", "l.k = r.k and i - j > 350")) {
                String columns = type.returnsPairs() ? "i, j" : "i";
                RunRecord record = oracle.check(
                        Millrace.join(oracle.conf, left, right)
                                .on(on)
                                .type(type)
                                .select(columns)
                                .strategy(JoinStrategy.HASH)
                                .splitSize(1000),
                        "select " + columns + " from a l " + type + " join b r on " + on);

                if (type.returnsPairs() || on.contains("350")) {
                    assertThat(record.stages().get(0).counters().get("SPILLED_ROWS"))
                            .isGreaterThanOrEqualTo(1000);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(JoinStrategy.class)
    void anEmptySideGivesTheSqlAnswer(JoinStrategy strategy) throws Exception {
        try (Oracle oracle = new Oracle()) {
            String full = oracle.table("a", "i as k, i as v", 10);
            String empty = oracle.table("b", "i as k, 'x' as s", 0);

            oracle.check(
                    Millrace.join(oracle.conf, full, empty)
                            .on("k")
                            .type(JoinType.LEFT)
                            .strategy(strategy),
                    "select k, v, null from a");
            oracle.check(
                    Millrace.join(oracle.conf, empty, full).on("k").strategy(strategy),
                    "select k, s, v from b join a using (k)");
            for (JoinType type : JoinType.values()) {
                oracle.check(
                        Millrace.join(oracle.conf, full, full)
                                .on("k")
                                .type(type)
                                .rightWhere("v % 20 = 19")
                                .select("l.v")
                                .strategy(strategy),
                        "select l.v from a l " + type + " join (from a where false) r using (k)");
            }
        }
    }

    @Test
    void aLargeValueThatRepeatsComesInSmallBatches() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String left = oracle.table("a", "0::bigint as k", 5000);
            String right = oracle.table("b", "i as k, repeat(md5(i::varchar), 20000) as large", 3);

            oracle.check(
                    Millrace.join(oracle.conf, left, right)
                            .on("k")
                            .aggregate("sum(octet_length(large) + l.k) as bytes"),
                    "select 5000 * 640000::bigint");
        }
    }

    /** Keys are skewed on neither, one or both sides; a tiny sample makes the histogram wrong. */
    private static Case randomCase(Oracle oracle, Random random) throws Exception {
        String type = KEY_TYPES.get(random.nextInt(KEY_TYPES.size()));
        String hot = "cast(" + (type.equals("date") || type.equals("timestamp") ? "'1999-09-09'" : "-5") + " as " + type
                + ")";
        boolean leftIsLarge = random.nextBoolean();
        List<String> paths = new ArrayList<>();
        for (String name : List.of("a", "b")) {
            boolean large = leftIsLarge == name.equals("a");
            int rows = large ? 1 + random.nextInt(9000) : 1 + random.nextInt(1500);
            int hotRows = large
                    ? rows * List.of(0, 1, 8).get(random.nextInt(3)) / 10
                    : List.of(0, 1, 40).get(random.nextInt(3));
            String key = "case when %s < %d then %s else %s end as k"
                    .formatted(
                            random.nextBoolean() ? "i" : Oracle.pick(1, rows),
                            hotRows,
                            hot,
                            Oracle.column(random, type, 2000));
            String payload = Oracle.column(random, KEY_TYPES.get(random.nextInt(KEY_TYPES.size())), 500);
            paths.add(oracle.table(
                    name, key + ", i % 2 as k2, i as " + name + "_id, " + payload + " as " + name + "_value", rows));
        }
        oracle.conf.setInt(
                "millrace.skew.sample-rows", List.of(10, 500, 100_000).get(random.nextInt(3)));

        String on = (random.nextInt(3) == 0 ? "l.k = r.k and l.k2 = r.k2" : "l.k = r.k")
                + CONDITIONS.get(random.nextInt(CONDITIONS.size()));
        JoinType joinType = JoinType.values()[random.nextInt(JoinType.values().length)];
        String rightWhere = List.of("true", "b_id % 3 <> 0", "b_id % 7 = 0").get(random.nextInt(3));
        String from = " from a l " + joinType + " join (from b where " + rightWhere + ") r on " + on;
        String columns = "l.k, a_id, a_value" + (joinType.returnsPairs() ? ", b_id, b_value" : "");
        String aggregates = "count(*) as n, "
                + (joinType.returnsPairs() ? "sum(b_id) as total, min(b_value) as lowest" : "sum(a_id) as total");
        return random.nextInt(3) == 0
                ? new Case(
                        paths.get(0),
                        paths.get(1),
                        on,
                        joinType,
                        rightWhere,
                        new Clauses(null, List.of("a_value"), List.of(aggregates), null, "*"),
                        "select a_value, " + aggregates + from + " group by all")
                : new Case(
                        paths.get(0),
                        paths.get(1),
                        on,
                        joinType,
                        rightWhere,
                        new Clauses(null, List.of(), List.of(), null, columns),
                        "select " + columns + from);
    }
}
