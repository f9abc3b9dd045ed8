package io.millrace.benchmarks.data;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Tables of awkward shapes, which DuckDB writes. The counts here are those at full size. */
public final class OddTables {
    private static final String SYLLABLES =
            "['ра','но','сти','же','東','京','都','語','が','の','λο','γος','ße','über','é','çã','한','글','مر','حب','😀','an','the','ő']";

    /** {@code value} is DuckDB's SQL, over the row number {@code i}. */
    private record Computed(GeneratedTable.Declared column, String value) {}

    private OddTables() {}

    /** A million pages, each with about 1 kB of text in six scripts, under 300,000 addresses that begin alike. */
    public static GeneratedTable documents(Size size) {
        long rows = size.of(1_000_000);
        return table(
                "documents",
                Format.PARQUET,
                rows,
                List.of(
                        column("id", "bigint", "i"),
                        column("url", "string", url(pick(1, rows * 3 / 10))),
                        column(
                                "author",
                                "string",
                                word(pick(2, 50_000)) + " || ' ' || " + word(pick(2, 50_000) + " + 7919")),
                        column("body", "string", prose(110))));
    }

    /** A row for each address of the {@link #documents}. */
    public static GeneratedTable sites(Size size) {
        return table(
                "sites",
                Format.PARQUET,
                size.of(1_000_000) * 3 / 10,
                List.of(column("url", "string", url("i")), column("title", "string", prose(8))));
    }

    /** 3 million lines in six scripts. */
    public static GeneratedTable letters(Size size) {
        return table("letters", Format.TEXT, size.of(3_000_000), List.of(column("line", "string", prose(12))));
    }

    /** 300,000 rows of 500 columns: numbers, dates and short strings. */
    public static GeneratedTable features(Size size) {
        List<Computed> columns =
                new ArrayList<>(List.of(column("id", "bigint", "i"), column("cohort", "int", pick(0, 2000))));
        for (int c = 2; c < 500; c++) {
            columns.add(
                    switch (c % 5) {
                        case 0 -> column("n" + c, "bigint", pick(c, 1_000_000_000));
                        case 1 -> column("n" + c, "int", pick(c, 100));
                        case 2 -> column("x" + c, "double", pick(c, 1_000_000) + " / 997.0");
                        case 3 -> column("s" + c, "string", "'level ' || " + pick(c, 40));
                        default -> column("d" + c, "date", "date '2020-01-01' + " + pick(c, 2000) + "::int");
                    });
        }
        return table("features", Format.PARQUET, size.of(300_000), columns);
    }

    /** 8 million changes to 2 million profiles. 97% of the values in their 40 other columns are null. */
    public static GeneratedTable profiles(Size size) {
        long rows = size.of(8_000_000);
        List<Computed> columns =
                new ArrayList<>(List.of(column("id", "bigint", "i"), column("profile", "bigint", pick(0, rows / 4))));
        for (int c = 1; c <= 40; c++) {
            String value = c % 2 == 0 ? pick(100 + c, 1_000_000) : "'note ' || " + pick(100 + c, 1_000_000);
            columns.add(column(
                    "a" + c, c % 2 == 0 ? "bigint" : "string", "if(" + pick(c, 100) + " < 3, " + value + ", null)"));
        }
        return table("profiles", Format.PARQUET, rows, columns);
    }

    /** 12 million postings to 200,000 accounts, with amounts of about 34 digits. */
    public static GeneratedTable ledger(Size size) {
        long rows = size.of(12_000_000);
        String fraction = " || '.' || lpad(" + pick(4, 10_000_000_000L) + "::varchar, 10, '0')";
        return table(
                "ledger",
                Format.PARQUET,
                rows,
                List.of(
                        column("id", "bigint", "i"),
                        column("account", "bigint", pick(1, Math.max(1, rows / 60))),
                        column(
                                "amount",
                                "decimal(38,10)",
                                "(" + pick(2, 2_000_000_000_000L) + " - 1000000000000) || lpad("
                                        + pick(3, 1_000_000_000_000L) + "::varchar, 12, '0')" + fraction),
                        column("rate", "decimal(38,10)", "(1 + " + pick(5, 99) + ")" + fraction)));
    }

    /** 3 million visits, each with a struct in a struct, a list of structs and a map. */
    public static GeneratedTable visits(Size size) {
        long rows = size.of(3_000_000);
        return table(
                "visits",
                Format.PARQUET,
                rows,
                List.of(
                        column("id", "bigint", "i"),
                        column("visitor", "bigint", pick(1, rows / 6)),
                        column(
                                "device",
                                "struct<os:string,screen:struct<width:bigint,height:bigint>>",
                                "struct(os varchar, screen struct(width bigint, height bigint))",
                                "{os: 'system ' || " + pick(2, 12) + ", screen: {width: " + pick(3, 4000) + ", height: "
                                        + pick(4, 3000) + "}}"),
                        column(
                                "items",
                                "array<struct<sku:string,quantity:bigint>>",
                                "struct(sku varchar, quantity bigint)[]",
                                "[{sku: 'SKU-' || hash(i * 8 + j) % 500000, quantity: hash(i * 8 + j) % 7} for j in range("
                                        + pick(5, 8) + ")]"),
                        column(
                                "tags",
                                "map<string,string>",
                                "map(varchar, varchar)",
                                "map {'source': 'site ' || " + pick(6, 300) + ", 'campaign': 'c' || " + pick(7, 9000)
                                        + "}")));
    }

    /** A row for each visitor of the {@link #visits}. */
    public static GeneratedTable visitors(Size size) {
        return table(
                "visitors",
                Format.PARQUET,
                size.of(3_000_000) / 6,
                List.of(
                        column("visitor", "bigint", "i"),
                        column(
                                "interests",
                                "array<string>",
                                "varchar[]",
                                "['topic ' || hash(i * 8 + j) % 900 for j in range(" + pick(1, 6) + ")]")));
    }

    /** 15 million rows, each with the four-column key of one row of the {@link #stock}. */
    public static GeneratedTable shipments(Size size) {
        long rows = size.of(15_000_000);
        List<Computed> columns = compositeKey(pick(1, rows / 5));
        columns.add(column("quantity", "int", pick(2, 500)));
        return table("shipments", Format.PARQUET, rows, columns);
    }

    /** 3 million rows. */
    public static GeneratedTable stock(Size size) {
        List<Computed> columns = compositeKey("i");
        columns.add(column("on_hand", "int", pick(3, 90_000)));
        return table("stock", Format.PARQUET, size.of(15_000_000) / 5, columns);
    }

    /** 20 million measurements in the order of sensor and time, with zstd. */
    public static GeneratedTable readings(Size size) {
        return table(
                "readings",
                Format.ZSTD_PARQUET,
                size.of(20_000_000),
                List.of(
                        column("sensor", "bigint", "i // 50"),
                        column(
                                "taken",
                                "timestamp",
                                "timestamptz",
                                "make_timestamp(1700000000000000 + i % 50 * 60000000 + " + pick(1, 50_000)
                                        + " * 1000)"),
                        column("level", "double", pick(2, 10_000_000) + " / 9973.0"),
                        column("state", "string", "['ok', 'low', 'high', 'stale'][1 + " + pick(3, 4) + "]")));
    }

    private static List<Computed> compositeKey(String number) {
        return new ArrayList<>(List.of(
                column("country", "string", "'country ' || " + number + " % 30"),
                column("depot", "int", number + " // 30 % 20"),
                column("day", "date", "date '2024-01-01' + (" + number + " // 600 % 50)::int"),
                column("article", "string", "'ART-' || md5((" + number + " // 30000)::varchar)[:12]")));
    }

    private static String url(String number) {
        return "'https://archive.example.org/библиотека/collections/periodicals/issues/' || md5((" + number
                + ")::varchar)";
    }

    private static String prose(int words) {
        String rank = "exp(hash(i * 128 + j) % 100000 / 8100.0)::bigint";
        return "array_to_string([" + word("r") + " for r in [" + rank + " for j in range(" + words + ")]], ' ')";
    }

    private static String word(String number) {
        return "concat(%1$s[1 + (%2$s) %% 24], %1$s[1 + (%2$s) // 24 %% 24], %1$s[nullif((%2$s) // 576 %% 24, 0)], %1$s[nullif((%2$s) // 13824, 0)])"
                .formatted(SYLLABLES, number);
    }

    private static String pick(int salt, long bound) {
        return "(hash(i * 1009 + " + salt + ") % " + bound + ")::bigint";
    }

    private static Computed column(String name, String type, String value) {
        return column(name, type, type, value);
    }

    private static Computed column(String name, String sparkType, String duckDbType, String value) {
        return new Computed(new GeneratedTable.Declared(name, sparkType, duckDbType), value);
    }

    private static GeneratedTable table(String name, Format format, long rows, List<Computed> columns) {
        String values = columns.stream()
                .map(each -> "cast(" + each.value() + " as " + each.column().duckDbType() + ") as "
                        + each.column().name())
                .collect(Collectors.joining(", "));
        int files = GeneratedTable.FILES;
        return new GeneratedTable(
                name, format, files, columns.stream().map(Computed::column).toList(), (file, number, wanted) -> {
                    try (Connection connection = DuckDb.connect();
                            Statement statement = connection.createStatement()) {
                        statement.execute("set threads = 1; copy (select " + values + " from range("
                                + rows * number / files + ", " + rows * (number + 1) / files + ") t(i)) to "
                                + DuckDb.literal(file) + " (" + DuckDb.writing(wanted) + ")");
                    } catch (SQLException e) {
                        throw new IOException(e);
                    }
                });
    }
}
