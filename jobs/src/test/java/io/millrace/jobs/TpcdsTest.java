package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 99 queries, four of them in two parts, as Spark's tests have them. The build's full profile unpacks them. */
@Tag("full")
class TpcdsTest {
    private static final double SCALE = 0.1;
    private static final Path QUERIES = Path.of("target/tpcds");

    /** Conditions on constants that no row meets at this scale. They become true, so that there are rows to compare. */
    private static final Map<String, String> TOO_NARROW = Map.ofEntries(
            Map.entry("q8.sql", "count\\(\\*\\) > 10"),
            Map.entry("q24b.sql", "i_color = 'chiffon'"),
            Map.entry("q25.sql", "d\\d.d_(moy = 4|moy BETWEEN 4 AND 10|year = 2001)"),
            Map.entry("q37.sql", "i_manufact_id IN \\(.*?\\)"),
            Map.entry("q39b.sql", "inv1.cov > 1.5"),
            Map.entry("q41.sql", "i_manufact_id BETWEEN 738 AND 738 \\+ 40"),
            Map.entry("q54.sql", "i_class = 'maternity'|ca_county = s_county|ca_state = s_state"),
            Map.entry("q64.sql", "i_color IN \\(.*?\\)|i_current_price BETWEEN 64( \\+ 1)? AND 64 \\+ 1\\d"),
            Map.entry("q65.sql", "sc.revenue <= 0.1 \\* sb.ave"),
            Map.entry("q78.sql", "coalesce\\(cs_qty, 0\\) > 0"),
            Map.entry("q82.sql", "i_manufact_id IN \\(.*?\\)"),
            Map.entry("q84.sql", "ca_city = 'Edgewood'"),
            Map.entry("q85.sql", "cd\\d.cd_(marital|education)_status = '.*?'|ca_state IN \\(.*?\\)"),
            Map.entry("q90.sql", "web_page.wp_char_count BETWEEN 5000 AND 5200"),
            Map.entry("q91.sql", "ca_gmt_offset = -7|d_moy = 11|d_year = 1998"),
            Map.entry("q93.sql", "r_reason_desc = 'reason 28'"));

    private static SqlOracle oracle;

    @BeforeAll
    static void generate() throws Exception {
        oracle = new SqlOracle();
        for (Table table : Table.getBaseTables()) {
            if (table == Table.DBGEN_VERSION) {
                continue;
            }
            Map<String, String> columns = new LinkedHashMap<>();
            for (Column column : table.getColumns()) {
                columns.put(column.getName(), type(column.getType()));
            }
            Session session = Session.getDefaultSession().withScale(SCALE).withTable(table);
            oracle.table(
                    table.getName(),
                    columns,
                    () -> StreamSupport.stream(
                                    Results.constructResults(table, session).spliterator(), false)
                            .map(rows -> rows.get(0).stream()
                                    .map(value -> value == null ? "" : value)
                                    .collect(Collectors.joining("|")))
                            .iterator());
        }
    }

    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "bigint";
            case DECIMAL ->
                "decimal(%d,%d)"
                        .formatted(
                                type.getPrecision().orElseThrow(),
                                type.getScale().orElseThrow());
            case INTEGER, DATE -> type.getBase().name();
            default -> "varchar";
        };
    }

    @AfterAll
    static void close() throws Exception {
        oracle.close();
    }

    static List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(QUERIES)) {
            List<String> names =
                    files.map(file -> file.getFileName().toString()).sorted().toList();
            assertThat(names).hasSize(103);
            return names;
        }
    }

    /** Where ties make the order or the limit ambiguous, all the rows must agree without it. */
    @ParameterizedTest
    @MethodSource("names")
    void agreesWithDuckDb(String name) throws Exception {
        String query = Files.readString(QUERIES.resolve(name))
                // The generator follows a later edition of the schema.
                .replaceAll("c_last_review_date\\b", "c_last_review_date_sk")
                // There is no such store at this scale.
                .replace("ss_store_sk = 4", "ss_store_sk = 1");
        if (TOO_NARROW.containsKey(name)) {
            query = query.replaceAll(TOO_NARROW.get(name), "true");
        }
        List<List<Object>> actual = SqlOracle.rows(oracle.sql(query));
        List<List<Object>> expected = oracle.expected(forDuckDb(query));
        assertThat(actual).hasSameSizeAs(expected);
        assertThat(expected.isEmpty()).as("no rows").isEqualTo(name.equals("q23b.sql"));
        if (!SqlOracle.inSameOrder(actual, expected)) {
            String unlimited = query.replaceFirst("(?i)LIMIT \\d+\\s*$", "");
            oracle.check(unlimited, forDuckDb(unlimited));
        }
    }

    /** DuckDB reserves more words, and rounds where it casts to an integer. */
    private static String forDuckDb(String query) {
        return query.replace("cast((revenue / 50)", "cast(trunc(revenue / 50)")
                .replace('`', '"')
                .replaceAll("(?i)\\b(returns|at)\\b", "\"$1\"");
    }
}
