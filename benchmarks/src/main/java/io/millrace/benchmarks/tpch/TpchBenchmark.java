package io.millrace.benchmarks.tpch;

import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.TpchTables;
import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Engine;
import io.millrace.benchmarks.race.EngineOptions;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.race.RaceOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bin/benchmark tpch}. */
@Command(
        name = "tpch",
        sortOptions = false,
        description = "Times the 22 TPC-H queries, each engine in one process, and checks that their results agree.")
public final class TpchBenchmark implements Callable<Integer> {
    @Parameters(paramLabel = "QUERY", description = "Numbers from 1 to 22. Default: all.")
    List<Integer> numbers = new ArrayList<>();

    @Option(names = "--scale", paramLabel = "N", description = "The scale factor. Default: 5.")
    BigDecimal scale = BigDecimal.valueOf(5);

    @Mixin
    RaceOptions options = new RaceOptions();

    @Mixin
    EngineOptions engines = new EngineOptions();

    @Option(
            names = "--spark",
            paramLabel = "KEY=VALUE",
            description = "A setting of Spark's, in place of the benchmark's choice.")
    Map<String, String> sparkSettings = new HashMap<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        options.require(
                numbers.stream().allMatch(number -> number >= 1 && number <= TpchScript.QUERIES),
                "The queries are numbered from 1 to " + TpchScript.QUERIES + ", not " + numbers);
        options.require(scale.signum() > 0, "--scale must be above 0, not " + scale);
        options.require(options.isFullSize(), "TPC-H takes --scale in place of --size.");
        String scaleText = scale.stripTrailingZeros().toPlainString();
        Optional<Race> race = options.begin(engines.contenders(), scratch -> MillraceScript.smallTemplate());
        if (race.isEmpty()) {
            return 1;
        }
        try {
            TpchReport report = run(race.get().over("tpch-" + scaleText));
            options.print("TPC-H at scale " + scaleText, report.render());
            return report.agrees() ? 0 : 1;
        } catch (Timing.ProcessFailedException failure) {
            System.err.println("An engine failed: " + failure.getMessage());
            return 1;
        }
    }

    private TpchReport run(Race race) throws IOException, InterruptedException {
        List<GeneratedTable> tables = TpchTables.all(scale.doubleValue());
        for (GeneratedTable table : tables) {
            race.prepare(table);
        }
        List<Integer> queries = numbers.isEmpty()
                ? IntStream.rangeClosed(1, TpchScript.QUERIES).boxed().toList()
                : numbers.stream().distinct().toList();
        Path script = Files.writeString(race.scratchFolder().resolve("tpch.sql"), TpchScript.of(queries, scale));
        Map<Engine, List<TpchReport.Run>> runs = new EnumMap<>(Engine.class);
        for (int round = 1; round <= race.runs(); round++) {
            for (Contender contender : race.contenders()) {
                Engine engine = contender.engine();
                Trial trial = race.newTrial();
                TpchOutput output = new TpchOutput();
                Timing timing = Timing.of(command(engine, script, tables, trial), trial.folder(), output::add);
                System.err.println("tpch, run " + round + ", " + engine + ": " + timing);
                runs.computeIfAbsent(engine, first -> new ArrayList<>()).add(new TpchReport.Run(timing, output));
            }
        }
        return new TpchReport(queries, runs);
    }

    private ProcessBuilder command(Engine engine, Path script, List<GeneratedTable> tables, Trial trial) {
        if (engine != Engine.MILLRACE) {
            return engine == Engine.SPARK
                    ? TpchSpark.command(script, tables, trial, sparkSettings)
                    : TpchDuckDb.command(script, tables, trial);
        }
        List<String> arguments = new ArrayList<>(List.of("sql", "-f", script.toString()));
        tables.forEach(
                table -> arguments.addAll(List.of("--table", table.name() + "=" + table.folderIn(trial.dataFolder()))));
        return MillraceScript.process(arguments, trial);
    }
}
