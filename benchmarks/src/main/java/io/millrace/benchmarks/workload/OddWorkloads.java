package io.millrace.benchmarks.workload;

import static io.millrace.benchmarks.workload.Shapes.convert;
import static io.millrace.benchmarks.workload.Shapes.dedup;
import static io.millrace.benchmarks.workload.Shapes.grouped;
import static io.millrace.benchmarks.workload.Shapes.join;
import static io.millrace.benchmarks.workload.Shapes.single;
import static io.millrace.benchmarks.workload.Shapes.sort;
import static io.millrace.benchmarks.workload.Shapes.top;
import static io.millrace.benchmarks.workload.Shapes.wordCount;
import static io.millrace.benchmarks.workload.Shapes.written;

import io.millrace.benchmarks.data.Format;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.OddTables;
import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.race.Contender;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The templates and SQL on tables of awkward shapes. */
final class OddWorkloads {
    private OddWorkloads() {}

    static List<Workload> all(Size size, Optional<SparkJoin> sparkJoin) {
        return Stream.of(
                        strings(size, sparkJoin),
                        wide(size),
                        nulls(size),
                        decimals(size),
                        nested(size, sparkJoin),
                        compositeKeys(size, sparkJoin),
                        sorted(size))
                .flatMap(List::stream)
                .toList();
    }

    private static List<Workload> strings(Size size, Optional<SparkJoin> sparkJoin) {
        GeneratedTable documents = OddTables.documents(size);
        String functions =
                "id, upper(author) as name, length(body) as letters, lower(substring(body, 20, 200)) as excerpt, replace(url, 'issues', 'выпуски') as link";
        String mentions = "body like '%東京%'";
        return List.of(
                sort("strings-sort", documents, "url", "id"),
                grouped(
                        "strings-group",
                        documents,
                        "url",
                        List.of("max(body) as last", "count(distinct author) as authors")),
                join("strings-join", documents, OddTables.sites(size), "url", sparkJoin.orElse(SparkJoin.BROADCAST)),
                single(
                                "strings-functions",
                                documents,
                                "convert",
                                "select " + functions + " from documents where " + mentions,
                                "--select",
                                functions,
                                "--where",
                                mentions)
                        // DuckDB's upper case of ß is one letter.
                        .without(Contender.DUCKDB),
                wordCount("strings-wordcount", OddTables.letters(size)),
                written("strings-to-json", documents, Format.JSONL));
    }

    private static List<Workload> wide(Size size) {
        GeneratedTable features = OddTables.features(size);
        List<String> totals = features.columnTypes().keySet().stream()
                .skip(2)
                .map(column -> (column.startsWith("n") ? "sum(" : "max(") + column + ") as " + column)
                .toList();
        return List.of(
                sort("wide-sort", features, "cohort", "id"),
                grouped("wide-group", features, "cohort", totals),
                written("wide-to-csv", features, Format.CSV),
                convert("wide-from-csv", features.as(Format.CSV)));
    }

    private static List<Workload> nulls(Size size) {
        GeneratedTable profiles = OddTables.profiles(size);
        return List.of(
                dedup("nulls-dedup", profiles, "profile", "id desc"),
                convert("nulls-copy", profiles),
                written("nulls-to-json", profiles, Format.JSONL));
    }

    /** DuckDB averages and divides decimals as doubles. */
    private static List<Workload> decimals(Size size) {
        GeneratedTable ledger = OddTables.ledger(size);
        String arithmetic = "id, amount * rate as product, amount / rate as quotient, round(amount, 2) as rounded";
        return List.of(
                grouped(
                                "decimals-group",
                                ledger,
                                "account",
                                List.of("sum(amount) as total", "avg(rate) as rate", "max(amount) as most"))
                        .without(Contender.DUCKDB),
                single(
                                "decimals-arithmetic",
                                ledger,
                                "convert",
                                "select " + arithmetic + " from ledger",
                                "--select",
                                arithmetic)
                        .without(Contender.DUCKDB),
                sort("decimals-sort", ledger, "amount"),
                written("decimals-to-csv", ledger, Format.CSV));
    }

    private static List<Workload> nested(Size size, Optional<SparkJoin> sparkJoin) {
        GeneratedTable visits = OddTables.visits(size);
        String someColumns = "id, visitor, device, items";
        return List.of(
                join("nested-join", visits, OddTables.visitors(size), "visitor", sparkJoin.orElse(SparkJoin.BROADCAST)),
                top("nested-top", visits, "visitor", "id desc", 3),
                written("nested-to-json", visits, Format.JSONL),
                // Without a schema, a map reads as a struct.
                single(
                        "nested-from-json",
                        visits.as(Format.JSONL),
                        "convert",
                        "select " + someColumns + " from visits_jsonl",
                        "--select",
                        someColumns));
    }

    private static List<Workload> compositeKeys(Size size, Optional<SparkJoin> sparkJoin) {
        GeneratedTable shipments = OddTables.shipments(size);
        String key = "country,depot,day,article";
        return List.of(
                join("composite-join", shipments, OddTables.stock(size), key, sparkJoin.orElse(SparkJoin.SHUFFLE_HASH)),
                grouped(
                        "composite-group",
                        shipments,
                        key,
                        List.of("count(*) as shipments", "sum(quantity) as quantity")));
    }

    private static List<Workload> sorted(Size size) {
        GeneratedTable readings = OddTables.readings(size);
        String window = "select sensor, taken, level - lag(level) over (partition by sensor order by taken) as change,"
                + " max(level) over (partition by sensor order by taken rows 4 preceding) as peak from readings";
        MillraceCommand query = MillraceCommand.of("sql", window, "--table", "readings=@readings");
        return List.of(
                sort("sorted-sort", readings, "sensor", "taken"),
                grouped("sorted-group", readings, "sensor", List.of("min(taken) as first_taken", "max(level) as peak")),
                Workload.of("sorted-window", List.of(readings), query, window),
                written("zstd-copy", readings, Format.ZSTD_PARQUET),
                written("times-to-csv", readings, Format.CSV));
    }
}
