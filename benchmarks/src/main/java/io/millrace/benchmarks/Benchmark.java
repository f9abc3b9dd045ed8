package io.millrace.benchmarks;

import io.millrace.benchmarks.data.Size;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/benchmark}. Tables go to stdout, each run's time to stderr. */
@Command(
        name = "bin/benchmark",
        sortOptions = false,
        subcommands = {
            JobBenchmark.class,
            SweepBenchmark.class,
            CacheBenchmark.class,
            FetchBenchmark.class,
            AdviceBenchmark.class,
            TpchBenchmark.class,
            HistoryBenchmark.class,
            DeltaBenchmark.class
        },
        description = "Times Millrace, Spark and DuckDB on generated data, and checks that their results agree.")
public final class Benchmark implements Callable<Integer> {
    private static final List<Engine> ENGINES = List.of(Engine.MILLRACE, Engine.SPARK, Engine.DUCKDB);

    @Parameters(paramLabel = "NAME", description = "Workloads to run. Default: all.")
    List<String> names = new ArrayList<>();

    @Mixin
    RaceOptions options = new RaceOptions();

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "ENGINE",
            description = "millrace, spark, duckdb. Default: all.")
    List<Engine> engines = new ArrayList<>(ENGINES);

    @Option(names = "--warm", description = "Also time Spark's second execution in one process.")
    boolean warm;

    @Option(names = "--skew-off", description = "Also run the skewed joins without skew handling.")
    boolean skewOff;

    @Option(
            names = "--spark-join",
            paramLabel = "HINT",
            description = "broadcast, shuffle_hash or merge, in place of each workload's choice.")
    Optional<SparkJoin> sparkJoin = Optional.empty();

    private Benchmark() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Benchmark()).setCaseInsensitiveEnumValuesAllowed(true);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        options.requireKnown(
                names,
                Workloads.all(Size.TINY, sparkJoin).stream().map(Workload::name).toList());
        options.require(ENGINES.containsAll(engines), "Stock Hadoop takes part in bin/benchmark jobs only.");
        List<Contender> contenders = contenders();
        return options.atEachSize(contenders, scratch -> MillraceCommand.smallTemplate(), (size, race) -> {
            List<Comparison> comparisons = new ArrayList<>();
            for (Workload workload : Workloads.all(size, sparkJoin)) {
                if (names.isEmpty() || names.contains(workload.name())) {
                    comparisons.add(race.run(workload));
                }
            }
            return new RaceOptions.Findings(new MarkdownReport(contenders, comparisons).render(), comparisons);
        });
    }

    private List<Contender> contenders() {
        return Contender.OF_TEMPLATES.stream()
                .filter(contender -> engines.contains(contender.engine()))
                .filter(contender -> switch (contender.mode()) {
                    case BEST -> true;
                    case WARM -> warm;
                    case SKEW_OFF -> skewOff;
                })
                .toList();
    }
}
