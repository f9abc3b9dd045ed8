package io.millrace.formats.parquet.read;

import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.formats.Table;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpelledTest {
    @TempDir
    Path folder;

    @Test
    void typesWithoutAnEqualReadAsExactText() throws Exception {
        String digits = "-" + "1234567890".repeat(6);
        Path file = ParquetJava.write(
                folder.resolve("f"),
                "optional int32 ms (TIME(MILLIS,true)); optional int64 ns (TIME(NANOS,false)); optional binary big (DECIMAL(76,10));",
                writer -> writer,
                40,
                row -> row == 1
                        ? asList(null, null, null)
                        : List.of(3_723_500, 86_399_000_000_001L, new BigInteger(digits).toByteArray()));
        Table table = Scans.open(file);
        assertThat(table.schema()).hasToString("ms string, ns string, big string");
        assertThat(Scans.rows(table, 1))
                .startsWith(
                        List.of(
                                "01:02:03.5",
                                "23:59:59.000000001",
                                new BigDecimal(digits).movePointLeft(10).toPlainString()),
                        asList(null, null, null));
        assertThat(table.scan(List.of(), Scans.compare(Scans.column(table, "ms"), "=", "01:02:03.5"))
                        .rows())
                .isEqualTo(40);

        Path theirs = DuckDb.write(
                folder.resolve("g"), "select [time '24:00:00'] t, interval '14 months 3 days 61.25 seconds' i");
        assertThat(Scans.rows(Scans.open(theirs), 1)).containsExactly(List.of(List.of("24:00:00"), "P14M3DT61.25S"));
    }
}
