package io.millrace.benchmarks.features;

import io.millrace.benchmarks.data.DataFiles;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.TpchTables;
import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.Markdown;
import io.millrace.benchmarks.race.Medians;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.race.RaceOptions;
import io.millrace.benchmarks.result.Fingerprint;
import io.millrace.benchmarks.result.Result;
import io.millrace.benchmarks.unchanged.JobJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command behind {@code bin/benchmark cache}. */
@Command(
        name = "cache",
        sortOptions = false,
        description = "Times a scan of lineitem at 50 MB/s: without the disk cache, filling it, and from it.")
public final class CacheBenchmark implements Callable<Integer> {
    private static final List<String> SCANS = List.of("No cache", "First", "Cached");

    @Mixin
    RaceOptions options = new RaceOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        return options.atEachSize(List.of(Contender.MILLRACE), (size, race) -> {
            try {
                return Findings.checked(measure(TpchTables.lineitem(size), race));
            } catch (SQLException e) {
                throw new IOException(e);
            }
        });
    }

    private static String measure(GeneratedTable table, Race race)
            throws IOException, InterruptedException, SQLException {
        Path input = table.generateIn(race.dataFolder());
        Path jar = JobJar.pack(ThrottledFileSystem.class, race.scratchFolder().resolve("slow.jar"));
        String maxima = table.columnTypes().keySet().stream()
                .map(name -> "max(" + name + ") as " + name)
                .collect(Collectors.joining(", "));
        double[][] seconds = new double[SCANS.size()][race.runs()];
        Set<Fingerprint> results = new HashSet<>();
        for (int run = 0; run < race.runs(); run++) {
            Path folder = Files.createTempDirectory(race.scratchFolder(), "run");
            Path profile = Files.writeString(
                    folder.resolve("cached.yaml"), "cache: {dir: " + folder.resolve("cache") + ", size: 10g}");
            for (int scan = 0; scan < SCANS.size(); scan++) {
                Path output = folder.resolve("output-" + scan);
                List<String> command = List.of(
                        "aggregate",
                        ThrottledFileSystem.SCHEME + "://" + input,
                        "--agg",
                        maxima,
                        "-o",
                        output.toString(),
                        "-libjars",
                        jar.toString(),
                        "-Dfs." + ThrottledFileSystem.SCHEME + ".impl=" + ThrottledFileSystem.class.getName(),
                        "--profile",
                        scan == 0 ? "auto" : profile.toString());
                seconds[scan][run] = Timing.of(MillraceScript.process(command, race.newTrial()), folder)
                        .seconds();
                System.err.printf(Locale.ROOT, "%s: %.2f s%n", SCANS.get(scan), seconds[scan][run]);
                results.add(Fingerprint.of(output, Result.PARQUET));
            }
            PathUtils.deleteDirectory(folder);
        }
        if (results.size() > 1) {
            throw new IOException("The scans disagree: " + results);
        }
        double[] medians = Arrays.stream(seconds).mapToDouble(Medians::of).toArray();
        return Markdown.table(List.of(
                Markdown.row("Seconds", SCANS.stream(), Stream.of("First ÷ no cache"), "First ÷ cached"),
                Markdown.row(
                        DataFiles.bytes(input) / 1_000_000 + " MB",
                        Arrays.stream(medians).mapToObj(median -> Markdown.number(2, median)),
                        Stream.of(Markdown.number(2, medians[1] / medians[0])),
                        Markdown.number(2, medians[1] / medians[2]))));
    }
}
