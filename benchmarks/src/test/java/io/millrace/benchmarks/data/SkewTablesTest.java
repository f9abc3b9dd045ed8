package io.millrace.benchmarks.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.millrace.benchmarks.result.Fingerprint;
import io.millrace.benchmarks.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Map;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkewTablesTest {
    private final SkewTables tables = SkewTables.large(Size.TINY);

    @TempDir
    Path data;

    @BeforeEach
    void generate() throws IOException {
        tables.facts().generateIn(data);
        tables.customers().generateIn(data);
    }

    @Test
    void everyFactHasOneCustomerAndFourFifthsShareOne() throws Exception {
        assertThat(number("select count(*) from facts join customers using (k)"))
                .isEqualTo(1000);
        assertThat(number("select count(*) - count(distinct k) from customers")).isZero();
        assertThat(number("select count(*) as n from facts group by k order by n desc"))
                .isCloseTo(800, within(40.0));
    }

    @Test
    void theLargeCustomersExceedFourGibibytesAndTheFactsExceedThem() throws Exception {
        double customerBytes =
                50e6 * number("select avg(6 * 8 + 3 * 4 + strlen(name || region || segment)) from customers");
        double factBytes = 70e6 * number("select avg(8 * 8 + 4 + strlen(channel)) from facts");
        assertThat(number("select count(*) from (describe customers)")).isEqualTo(6 + 3);
        assertThat(number("select count(*) from (describe facts)")).isEqualTo(8 + 1);
        assertThat(customerBytes).isBetween(0x1p32, factBytes);
    }

    @Test
    void filesHaveSnappyPagesAndPageIndexes() throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(firstFile()))) {
            assertThat(reader.getRowGroups().get(0).getColumns()).hasSize(9).allSatisfy(column -> {
                assertThat(column.getCodec()).isEqualTo(CompressionCodecName.SNAPPY);
                assertThat(column.getColumnIndexReference()).isNotNull();
            });
        }
    }

    @Test
    void onlyAnIncompleteTableIsWrittenAgainAndWithTheSameRows() throws Exception {
        Path folder = tables.facts().folderIn(data);
        Fingerprint original = Fingerprint.of(folder, Result.PARQUET);
        Files.writeString(firstFile(), "cut short");
        tables.facts().generateIn(data);
        assertThat(firstFile()).hasContent("cut short");

        Files.delete(folder.resolve("_SUCCESS"));
        tables.facts().generateIn(data);
        assertThat(Fingerprint.of(folder, Result.PARQUET)).isEqualTo(original);
    }

    private Path firstFile() {
        return tables.facts().folderIn(data).resolve("part-0.snappy.parquet");
    }

    private double number(String query) throws Exception {
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("create view facts as from "
                    + DuckDb.rowsIn(tables.facts().folderIn(data), Format.PARQUET, Map.of()));
            statement.execute("create view customers as from "
                    + DuckDb.rowsIn(tables.customers().folderIn(data), Format.PARQUET, Map.of()));
            try (ResultSet result = statement.executeQuery(query)) {
                result.next();
                return result.getDouble(1);
            }
        }
    }
}
