package io.millrace.benchmarks.unchanged;

import io.millrace.benchmarks.race.Comparison;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.RaceOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/benchmark sweep}. */
@Command(
        name = "sweep",
        sortOptions = false,
        description = "Times millrace run with the auto profile against the same with fixed sort buffers.")
public final class SweepBenchmark implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "Jobs to run. Default: wordcount, terasort and unique-keys.")
    List<String> names = new ArrayList<>(List.of("wordcount", "terasort", "unique-keys"));

    @Mixin
    RaceOptions options = new RaceOptions();

    @Option(names = "--buffers", split = ",", paramLabel = "MB", description = "Default: 8,32,128,512.")
    List<Integer> buffers = new ArrayList<>(List.of(8, 32, 128, 512));

    @Override
    public Integer call() throws IOException, InterruptedException {
        options.requireKnown(names, UnchangedJobs.names());
        options.requireBufferSizes("--buffers", buffers);
        List<Contender> points = Contender.MILLRACE.withBuffers(buffers);
        List<Contender> contenders =
                Stream.concat(Stream.of(Contender.MILLRACE), points.stream()).toList();
        return options.atEachSize(contenders, UnchangedJobs::smallRun, (size, race) -> {
            List<Comparison> comparisons = new ArrayList<>();
            for (UnchangedJob job : new UnchangedJobs(size, Map.of()).named(names)) {
                comparisons.add(race.run(job));
            }
            return new Findings(new BufferReport(points, comparisons).againstAuto(), comparisons);
        });
    }
}
