package io.millrace.benchmarks.served;

import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.TpchTables;
import io.millrace.benchmarks.race.Comparison;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Door;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.Markdown;
import io.millrace.benchmarks.race.MarkdownReport;
import io.millrace.benchmarks.race.Outcome;
import io.millrace.benchmarks.race.RaceOptions;
import io.millrace.benchmarks.workload.MillraceCommand;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command behind {@code bin/benchmark fetch}. */
@Command(
        name = "fetch",
        sortOptions = false,
        description =
                "Times 10M rows of lineitem on their way to a client: from millrace serve, and from Spark's toLocalIterator.")
public final class FetchBenchmark implements Callable<Integer> {
    /** 1M and 10M whole rows, and 10M of four columns. */
    private static final List<String> QUERIES = List.of(
            "select * from lineitem where l_orderkey <= 1000000",
            "select * from lineitem where l_orderkey <= 10000000",
            "select l_orderkey, l_partkey, l_extendedprice, l_shipdate from lineitem where l_orderkey <= 10000000");

    private static final String SMALL_QUERY =
            "select l_shipmode, count(*) as items from lineitem where l_orderkey <= 1000 group by l_shipmode";
    private static final int SMALL_RUNS = 9;

    @Mixin
    RaceOptions options = new RaceOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Contender> contenders =
                List.of(Contender.MILLRACE.through(Door.SERVER), Contender.SPARK.through(Door.SERVER));
        return options.atEachSize(contenders, (size, race) -> {
            List<GeneratedTable> tables = List.of(TpchTables.lineitem(size));
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("Rows", "Flight, s", "toLocalIterator, s", "Spark ÷ Flight", "Server's peak memory, MiB"));
            List<Comparison> comparisons = new ArrayList<>();
            comparisons.add(race.run(new FirstFetch(workload(QUERIES.get(0), tables), race)));
            try (Sessions sessions = Sessions.warm(tables, race)) {
                for (String query : QUERIES) {
                    comparisons.add(race.run(new ServedQuery(workload(query, tables), sessions)));
                }
                comparisons.add(race.among(contenders, SMALL_RUNS)
                        .run(new ServedQuery(workload(SMALL_QUERY, tables), sessions)));
            }
            for (int i = 0; i < comparisons.size(); i++) {
                String note = i == 0 ? "; a new engine's first query" : "";
                rows.add(row(comparisons.get(i), note, contenders.get(0), contenders.get(1)));
            }
            return new Findings(Markdown.table(rows), comparisons);
        });
    }

    private static Workload workload(String query, List<GeneratedTable> tables) {
        return Workload.of(query, tables, MillraceCommand.of("sql", query), query);
    }

    private static List<String> row(Comparison comparison, String note, Contender flight, Contender spark) {
        return List.of(
                MarkdownReport.verdict(comparison) + note,
                MarkdownReport.seconds(comparison, flight),
                MarkdownReport.seconds(comparison, spark),
                Markdown.number(2, comparison.ratio(spark, flight, Outcome::medianSeconds)),
                Markdown.number(0, comparison.figure(flight, outcome -> outcome.peakResidentBytes() >> 20)));
    }
}
