package io.millrace.benchmarks;

import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.features.CacheBenchmark;
import io.millrace.benchmarks.features.CommandBenchmark;
import io.millrace.benchmarks.features.DeltaBenchmark;
import io.millrace.benchmarks.features.HistoryBenchmark;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Door;
import io.millrace.benchmarks.race.Engine;
import io.millrace.benchmarks.race.EngineOptions;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.race.RaceOptions;
import io.millrace.benchmarks.scale.ScaleBenchmark;
import io.millrace.benchmarks.served.FetchBenchmark;
import io.millrace.benchmarks.served.ServedQuery;
import io.millrace.benchmarks.tpch.TpchBenchmark;
import io.millrace.benchmarks.unchanged.AdviceBenchmark;
import io.millrace.benchmarks.unchanged.JobBenchmark;
import io.millrace.benchmarks.unchanged.SweepBenchmark;
import io.millrace.benchmarks.workload.SparkJoin;
import io.millrace.benchmarks.workload.Workload;
import io.millrace.benchmarks.workload.Workloads;
import io.millrace.benchmarks.yarn.ClusterWorkload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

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
            ScaleBenchmark.class,
            CommandBenchmark.class,
            DeltaBenchmark.class
        },
        description = "Times Millrace, Spark and DuckDB on generated data, and checks that their results agree.",
        footer = "%nbin/benchmark codecs and bin/benchmark speculation are programs of their own.")
public final class Benchmark implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "Workloads to run. Default: all.")
    List<String> names = new ArrayList<>();

    @Mixin
    RaceOptions options = new RaceOptions();

    @Mixin
    EngineOptions engines = new EngineOptions();

    @Option(
            names = "--door",
            split = ",",
            paramLabel = "DOOR",
            description = "script (default), java, server or hadoop-jar.")
    Set<Door> doors = EnumSet.of(Door.SCRIPT);

    @Option(names = "--warm", description = "Also time Spark's second execution in one process.")
    boolean warm;

    @Option(names = "--skew-off", description = "Also run the skewed joins without skew handling.")
    boolean skewOff;

    @Option(
            names = "--spark-join",
            paramLabel = "HINT",
            description = "broadcast, shuffle_hash or merge, in place of each workload's choice.")
    Optional<SparkJoin> sparkJoin = Optional.empty();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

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
        return options.atEachSize(engines.contenders(), (size, race) -> {
            List<Workload> workloads = Workloads.all(size, sparkJoin).stream()
                    .filter(workload -> names.isEmpty() || names.contains(workload.name()))
                    .toList();
            List<Findings> findings = new ArrayList<>();
            if (doors.contains(Door.SCRIPT) || doors.contains(Door.JAVA)) {
                findings.add(race.among(localContenders(), race.runs()).runAll(workloads));
            }
            if (doors.contains(Door.SERVER)) {
                findings.add(ServedQuery.race(workloads, through(Door.SERVER, race)));
            }
            if (doors.contains(Door.HADOOP_JAR)) {
                findings.add(ClusterWorkload.race(workloads, through(Door.HADOOP_JAR, race)));
            }
            return Findings.of(findings);
        });
    }

    private Race through(Door door, Race race) {
        return race.among(
                Stream.of(Contender.MILLRACE, Contender.SPARK)
                        .filter(engines::includes)
                        .map(contender -> contender.through(door))
                        .toList(),
                race.runs());
    }

    private List<Contender> localContenders() {
        return Contender.OF_TEMPLATES.stream()
                .filter(engines::includes)
                .filter(contender -> contender.engine() != Engine.MILLRACE || doors.contains(contender.door()))
                .filter(contender -> switch (contender.mode()) {
                    case BEST -> true;
                    case WARM -> warm;
                    case SKEW_OFF -> skewOff;
                })
                .toList();
    }
}
