package io.millrace.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TpchTest {
    private static final double SCALE = 0.01;
    private static SqlOracle oracle;

    @BeforeAll
    static void generate() throws Exception {
        oracle = new SqlOracle();
        for (TpchTable<?> table : TpchTable.getTables()) {
            Map<String, String> columns = new LinkedHashMap<>();
            for (TpchColumn<?> column : table.getColumns()) {
                columns.put(
                        column.getColumnName(),
                        switch (column.getType().getBase()) {
                            case IDENTIFIER -> "bigint";
                            case DOUBLE -> "decimal(15,2)";
                            default -> column.getType().getBase().name();
                        });
            }
            oracle.table(
                    table.getTableName(),
                    columns,
                    StreamSupport.stream(table.createGenerator(SCALE, 1, 1).spliterator(), false)
                            .map(TpchEntity::toLine)
                            .map(line -> line.substring(0, line.length() - 1))
                            .toList());
        }
    }

    @AfterAll
    static void close() throws Exception {
        oracle.close();
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, 22);
    }

    private static String query(int number) throws IOException {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            return new String(text.readAllBytes(), UTF_8)
                    .replaceAll("decimal '([\\d.]+)'", "$1")
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)");
        }
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void agreesWithDuckDb(int number) throws Exception {
        // At this scale no part has Q17's brand and container.
        String query = query(number).replace("p_container = 'MED BOX'", "p_container LIKE 'MED%'");
        assertThat(oracle.expected(query)).isNotEmpty().allMatch(row -> row.get(0) != null);
        oracle.checkInOrder(query);
    }
}
