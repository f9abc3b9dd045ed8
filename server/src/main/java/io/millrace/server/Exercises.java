package io.millrace.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Made-up tables, and queries that take the usual types through the usual operators. */
final class Exercises {
    /** A table that is written as the result of a query over {@code seed}. The file's name gives its format. */
    record Derived(String name, String file, String query, List<String> partitionBy) {
        Derived(String name, String file, String query) {
            this(name, file, query, List.of());
        }
    }

    static final String SEED = "seed.jsonl";
    static final String SMALL = "small";
    static final String LARGE = "large";

    private static final int SEED_ROWS = 500;

    /** Few and many distinct values, and none, some and mostly nulls, so that each of Parquet's encodings occurs. */
    private static final String COLUMNS = """
            select id, id * 7919 %% 499 as link, int(id * id %% 1009) as quantity, id / 7 as ratio, id %% 3 = 0 as flag,
              cast(id * 37 %% 9973 / 100 as decimal(15, 2)) as price, cast(id * id / 3 as decimal(38, 10)) as total,
              date_add(date '2020-01-01', int(id * 13 %% 2000)) as due, timestamp(id * 1000003 %% 2000000000) as seen,
              repeat('kind', int(id %% 6 + 1)) as kind, concat('naïve ', md5(string(id))) as label,
              if(id %% 3 = 0, null, id %% 90) as score, if(id %% 5 = 0, null, string(id %% 50)) as note,
              if(id * id %% 61 = 1, id, null) as rare, if(id * id %% 67 = 1, string(id %% 40), null) as remark
            from (%s)""";

    static final Derived FIRST_TABLE =
            new Derived(SMALL, "small.parquet", COLUMNS.formatted("select n as id from seed"));
    static final String FIRST_QUERY = "select * from " + SMALL + " where id <= 400";

    static final List<Derived> OTHER_TABLES = List.of(
            new Derived("text", "text.csv", COLUMNS.formatted("select n as id from seed")),
            new Derived("nested", "nested.parquet", "select * from seed"),
            new Derived(
                    "folders",
                    "folders.parquet",
                    "select id, kind, price, due, link from (" + COLUMNS.formatted("select n as id from seed") + ")",
                    List.of("due", "link")),
            new Derived(
                    LARGE,
                    "large.parquet",
                    COLUMNS.formatted(
                            "select a.n * " + SEED_ROWS + " + b.n as id from seed a, seed b where a.n < 120")));

    /** {@code TABLE} stands for the small table or the large one. */
    private static final List<String> QUERIES = List.of(
            "select * from TABLE",
            "select * from TABLE where id <= 50000 and due between date '2020-02-01' and date '2025-01-01'",
            "select id, upper(kind) as loud, substring(label, 3, 9) as part, length(label) as size,"
                    + " round(total * price, 2) as product, total / (price + 1) as quotient from TABLE"
                    + " where label like '%a1%' or kind = 'kind'",
            "select kind, flag, count(*) as items, sum(price * (1 - price)) as net, avg(total) as mean,"
                    + " min(seen) as earliest, max(label) as highest, sum(ratio) as ratios from TABLE group by kind, flag",
            "select quantity, count(distinct note) as notes, sum(price) as prices, max(rare) as most from TABLE"
                    + " group by quantity",
            "select * from TABLE order by link, due desc",
            "select id, label, total from TABLE order by label",
            "select * from TABLE join nested on link = n",
            "select b.kind, count(*) as pairs from TABLE a left join small b using (label, due) group by b.kind",
            "select a.id, b.id as other from TABLE a full join text b on a.link = b.quantity and b.flag",
            "select * from (select *, row_number() over (partition by link order by id desc) as place from TABLE)"
                    + " where place <= 2",
            "select id, quantity - lag(quantity) over (partition by kind order by id) as step from TABLE",
            "select * from seed where n in (select link from TABLE) order by n limit 100",
            "select * from folders where due < date '2020-01-20'",
            "select kind, sum(price) as prices from folders where link in (1, 2, 3) group by kind");

    private Exercises() {}

    static List<String> queriesOver(String table) {
        return QUERIES.stream().map(query -> query.replace("TABLE", table)).toList();
    }

    static void writeSeed(Path folder) throws IOException {
        Files.write(
                folder.resolve(SEED),
                IntStream.range(0, SEED_ROWS)
                        .mapToObj(n -> "{\"n\": " + n + ", \"items\": "
                                + List.of(n, 1, 2).subList(0, n % 4) + ", \"place\": {\"name\": \"p" + n % 9
                                + "\", \"x\": " + n / 8.0 + "}}")
                        .toList());
    }

    static Path writeCatalog(Path folder) throws IOException {
        StringBuilder yaml = new StringBuilder("tables:\n  seed: " + SEED + "\n");
        Stream.concat(Stream.of(FIRST_TABLE), OTHER_TABLES.stream())
                .forEach(table -> yaml.append("  " + table.name() + ": " + table.file() + "\n"));
        return Files.writeString(folder.resolve("catalog.yaml"), yaml);
    }
}
