package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.MillraceException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RandomQueriesTest {
    /** DuckDB loses a null of a correlated UNION under ALL. With each outer row's values put in, it agrees with us. */
    private static final int WRONG_IN_DUCKDB = 1739;

    private static SqlOracle oracle;

    @BeforeAll
    static void createTables() throws Exception {
        oracle = new SqlOracle();
        for (int table = 0; table < 3; table++) {
            int salt = 10 * table;
            oracle.table(
                    "t" + table,
                    "select nullif(%s, 4) as a, nullif(%s, 0) as b, nullif(%s, 3)::bigint as c, (['x', 'xy', 'y'])[%s] as s from range(%d) t(i)"
                            .formatted(
                                    Oracle.pick(salt, 5),
                                    Oracle.pick(salt + 1, 4),
                                    Oracle.pick(salt + 2, 4),
                                    Oracle.pick(salt + 3, 4),
                                    12 - 4 * table));
        }
    }

    @AfterAll
    static void close() throws Exception {
        oracle.close();
    }

    @Test
    void agreeWithDuckDb() {
        assertThat(check(0, 100)).isEmpty();
    }

    @Test
    @Tag("full")
    void manyMoreAgree() {
        assertThat(check(100, 2000)).hasSizeLessThan(2);
    }

    /** Returns the queries that Millrace refuses. DuckDB refuses a few correlated forms too. */
    private static List<String> check(int firstSeed, int endSeed) {
        List<String> refused = new ArrayList<>();
        int compared = 0;
        for (int seed = firstSeed; seed < endSeed; seed++) {
            String query = new RandomQueries(seed).next();
            try {
                if (seed != WRONG_IN_DUCKDB) {
                    oracle.check(query);
                    compared++;
                }
            } catch (MillraceException failure) {
                assertThat(failure).as(query).hasMessageStartingWith("UNSUPPORTED");
                refused.add(query);
            } catch (SQLException refusedByDuckDb) {
                // The count below keeps these rare.
            }
        }
        assertThat(compared).isGreaterThan((endSeed - firstSeed) * 95 / 100);
        return refused;
    }
}
