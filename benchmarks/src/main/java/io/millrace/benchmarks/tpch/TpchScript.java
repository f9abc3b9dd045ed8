package io.millrace.benchmarks.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The TPC-H queries as one script, which every engine runs as it is. A marker query stands before the first and after each
 * of them, so that whoever reads the output can tell when each result ended.
 */
public final class TpchScript {
    public static final int QUERIES = 22;
    static final String MARKER = "finished_query";

    private static final String SEPARATOR = ";\n";

    private TpchScript() {}

    public static String of(List<Integer> queries, BigDecimal scale) throws IOException {
        StringBuilder script = new StringBuilder(marker(0));
        for (int query : queries) {
            script.append(query(query, scale)).append(SEPARATOR).append(marker(query));
        }
        return script.toString();
    }

    static List<String> statements(Path script) throws IOException {
        return List.of(Files.readString(script).split(SEPARATOR));
    }

    /** How a peer prints a row: as CSV, like Millrace. */
    static String line(Stream<? extends @Nullable Object> values) {
        return values.map(value ->
                        value instanceof BigDecimal number ? number.toPlainString() : Objects.toString(value, ""))
                .map(text -> '"' + text.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(","));
    }

    private static String marker(int query) {
        return "select " + query + " as " + MARKER + SEPARATOR;
    }

    private static String query(int number, BigDecimal scale) throws IOException {
        String text;
        try (InputStream in = requireNonNull(TpchTable.class.getResourceAsStream("queries/q" + number + ".sql"))) {
            text = new String(in.readAllBytes(), UTF_8)
                    .replaceAll("--.*", "")
                    .strip()
                    .replaceFirst(";$", "");
        }
        return switch (number) {
            case 6 -> text.replaceAll("decimal '([\\d.]+)'", "$1");
            // The specification divides this fraction by the scale. The second key settles ties.
            case 11 ->
                text.replace(
                                "0.0001",
                                new BigDecimal("0.0001")
                                        .divide(scale, new MathContext(4))
                                        .toPlainString()) + ", ps_partkey";
            case 15 ->
                text.replace("CREATE OR REPLACE VIEW revenue AS", "WITH revenue AS (")
                        .replace(";", ")");
            default -> text;
        };
    }
}
