package io.millrace.benchmarks.result;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.data.DuckDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintTest {
    private static final String ROWS = "from (values (1, 'a', 1.50), (2, 'b', 2.25), (3, null, 0.10)) t(k, s, d)";

    @TempDir
    Path temporary;

    @Test
    void ignoresOrderAndWidths() throws Exception {
        assertThat(of("select d::double as d, k::bigint as k, s " + ROWS + " order by k desc"))
                .isEqualTo(of(ROWS));
    }

    @Test
    void roundsADoubleAverageAsADecimalOneIsRounded() throws Exception {
        assertThat(of("select 2 / 3 as mean"))
                .isEqualTo(of("select 0.666667 as mean"))
                .isNotEqualTo(of("select 0.666666 as mean"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 4 - k as k, s, d " + ROWS,
                "select k, coalesce(s, '') as s, d " + ROWS,
                "select k, s, d + 0.01 as d " + ROWS,
                "select k, s, d as e " + ROWS,
                ROWS + " union all " + ROWS,
                ROWS + " limit 0"
            })
    void seesADifferentResult(String query) throws Exception {
        assertThat(of(query)).isNotEqualTo(of(ROWS));
    }

    private Fingerprint of(String query) throws Exception {
        Path folder = Files.createTempDirectory(temporary, "it's");
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("copy (" + query + ") to " + DuckDb.literal(folder.resolve("part.parquet")));
        }
        return Fingerprint.of(folder, Result.PARQUET);
    }
}
