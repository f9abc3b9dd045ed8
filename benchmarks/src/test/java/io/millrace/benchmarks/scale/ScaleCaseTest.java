package io.millrace.benchmarks.scale;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.data.DuckDb;
import io.millrace.benchmarks.data.Size;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScaleCaseTest {
    @Test
    void everyPartitionHasTenFiles(@TempDir Path folder) throws Exception {
        ScaleCase scaled = ScaleCase.prepare("partitioned", Size.TINY, folder, folder.resolve("linked"));

        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement();
                ResultSet totals = statement.executeQuery("select count(*), min(n), max(n) from ("
                        + scaled.oracle().orElseThrow() + ")")) {
            totals.next();
            assertThat(totals.getInt(1)).isEqualTo(scaled.count() / 10);
            assertThat(totals.getInt(2)).isEqualTo(totals.getInt(3)).isEqualTo(1250);
        }
    }
}
