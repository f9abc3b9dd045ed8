package io.millrace.benchmarks.unchanged;

import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.race.Comparison;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.MarkdownReport;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.race.RaceOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/benchmark jobs}. */
@Command(
        name = "jobs",
        sortOptions = false,
        description = "Times unchanged MapReduce jars under millrace run and under stock Hadoop at its best.")
public final class JobBenchmark implements Callable<Integer> {
    private static final List<Contender> SIDES = List.of(Contender.MILLRACE, Contender.HADOOP);

    @Parameters(paramLabel = "NAME", description = "Jobs to run; examples stands for six small ones. Default: all.")
    List<String> names = new ArrayList<>();

    @Mixin
    RaceOptions options = new RaceOptions();

    @Option(
            names = "--stock-buffers",
            split = ",",
            paramLabel = "MB",
            description = "Sort buffers that stock Hadoop tries once each; the fastest is raced. Default: 16,100,512.")
    List<Integer> stockBuffers = new ArrayList<>(List.of(16, 100, 512));

    @Option(names = "--stock-set", paramLabel = "KEY=VALUE", description = "Another setting for stock Hadoop.")
    Map<String, String> stockSettings = new HashMap<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        options.requireKnown(names, UnchangedJobs.names());
        options.requireBufferSizes("--stock-buffers", stockBuffers);
        return options.atEachSize(SIDES, UnchangedJobs::smallRun, this::measure);
    }

    private Findings measure(Size size, Race race) throws IOException, InterruptedException {
        List<Contender> candidates = Contender.HADOOP.withBuffers(stockBuffers);
        List<Comparison> searches = new ArrayList<>();
        List<Comparison> comparisons = new ArrayList<>();
        for (UnchangedJob job :
                new UnchangedJobs(size, stockSettings).named(names.isEmpty() ? UnchangedJobs.names() : names)) {
            Contender stock = candidates.get(0);
            if (candidates.size() > 1) {
                Comparison search = race.among(candidates, 1).run(job);
                searches.add(search);
                stock = search.fastest(candidates).orElse(stock);
            }
            comparisons.add(race.among(List.of(Contender.MILLRACE, stock), race.runs())
                    .run(job)
                    .renaming(stock, Contender.HADOOP));
        }
        String tables = new MarkdownReport(SIDES, comparisons).render();
        return new Findings(
                searches.isEmpty() ? tables : tables + "\n" + new BufferReport(candidates, searches).times(),
                comparisons);
    }
}
