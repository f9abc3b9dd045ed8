package io.millrace.jobs;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Random trees of joins, aggregates, windows and unions, against DuckDB. The tables have very different sets of keys, so
 * joins are reordered and runtime filters travel through every kind of operator.
 */
class RandomJoinTreesTest {
    private static final int[] ROWS = {4000, 900, 60, 6};

    private static SqlOracle oracle;

    @BeforeAll
    static void createTables() throws Exception {
        oracle = new SqlOracle();
        for (int table = 0; table < ROWS.length; table++) {
            oracle.table(
                    "t" + table,
                    "select nullif(%s, 2)::bigint as k, nullif(%s, 1)::bigint as v from range(%d) t(i)"
                            .formatted(
                                    Oracle.pick(table, ROWS[table]),
                                    Oracle.pick(10 + table, 2 * ROWS[table]),
                                    ROWS[table]));
        }
    }

    @AfterAll
    static void close() throws Exception {
        oracle.close();
    }

    @Test
    void agreeWithDuckDb() throws Exception {
        check(0, 30);
    }

    @Test
    @Tag("full")
    void manyMoreAgree() throws Exception {
        check(30, 600);
    }

    private static void check(int firstSeed, int endSeed) throws Exception {
        for (int seed = firstSeed; seed < endSeed; seed++) {
            oracle.conf.set(
                    "millrace.broadcast.memory", List.of("0", "20k", "64m").get(seed % 3));
            oracle.check(relation(new Random(seed * 7919L), 3));
        }
    }

    /** A query of two columns, {@code k} and {@code v}. */
    private static String relation(Random random, int depth) {
        if (depth == 0 || (depth < 3 && random.nextInt(6) == 0)) {
            return "select k, v from t" + random.nextInt(ROWS.length) + any(random, "", "", " where v % 3 = 0");
        }
        String first = "(" + relation(random, depth - 1) + ")";
        String on = any(
                random, "a.k = b.k", "a.k = b.k", "a.v = b.k", "a.k = b.k and a.v < b.v", "a.k = b.k and a.v = b.v");
        return switch (random.nextInt(10)) {
            case 0 -> "select k, " + any(random, "count(*)", "max(v)") + " as v from " + first + " a group by k";
            case 1 ->
                "select k, count(v) over (partition by " + any(random, "k", "v") + " order by v) as v from " + first
                        + " a";
            case 2 -> first + " union all (" + relation(random, depth - 1) + ")";
            case 3, 4 ->
                "select k, v from %s a where %s (select 1 from (%s) b where %s)"
                        .formatted(first, any(random, "exists", "not exists"), relation(random, depth - 1), on);
            default ->
                "select %s as k, %s as v from %s a %s join (%s) b on %s"
                        .formatted(
                                any(random, "a.k", "b.k"),
                                any(random, "a.v", "b.v", "b.k"),
                                first,
                                any(random, "inner", "inner", "inner", "left", "right", "full"),
                                relation(random, depth - 1),
                                on);
        };
    }

    private static String any(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
