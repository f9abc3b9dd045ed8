package io.millrace.benchmarks.features;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.benchmarks.data.DataFiles;
import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.race.RaceOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code bin/benchmark delta}. */
@Command(
        name = "delta",
        sortOptions = false,
        description = "Times optimize --zorder against Delta's on Spark, and selective queries before and after it.")
public final class DeltaBenchmark implements Callable<Integer> {
    private static final int FILES = 2000;
    private static final long TARGET_BYTES = 256 << 20;

    /** Each keeps a thousandth of the rows, by one of the two columns. */
    private static final List<String> CONDITIONS =
            List.of("a between 370000 and 370999", "b between 620000 and 620999");

    /** The kernel's count takes in the log, the footers and the jars. Hadoop's counts local tasks' reads several times. */
    private static final String COUNTING_READS = "\"$@\" && grep rchar /proc/$$/io";

    @Mixin
    RaceOptions options = new RaceOptions();

    @Option(names = "--rows", paramLabel = "N", description = "Of the table at full size. Default: 60000000.")
    long fullRows = 60_000_000;

    @Option(
            names = "--optimize-runs",
            paramLabel = "N",
            description = "Runs of each optimize, which takes long. Default: 1.")
    int optimizeRuns = 1;

    @Option(names = "--no-spark", description = "Leave out Spark's optimize.")
    boolean withoutSpark;

    /** @param workSeconds without starting the JVM and, for Spark, its session */
    private record Sample(double seconds, double cpuSeconds, double workSeconds, long bytesRead, String answer) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        options.require(fullRows > 0 && optimizeRuns > 0, "--rows and --optimize-runs must be at least 1.");
        return options.atEachSize(
                List.of(Contender.MILLRACE),
                (size, race) -> Findings.checked(measure(Math.max(FILES, size.of(fullRows)), race)));
    }

    private String measure(long rows, Race race) throws IOException, InterruptedException {
        Path original = generate(rows, race);
        DataFiles.readIntoPageCache(original);
        Path ours = race.scratchFolder().resolve("millrace");
        Path theirs = race.scratchFolder().resolve("spark");
        List<Sample> ourRuns = new ArrayList<>();
        List<Sample> theirRuns = new ArrayList<>();
        for (int run = 0; run < optimizeRuns; run++) {
            ourRuns.add(millrace(
                    race,
                    "optimize",
                    linked(original, ours).toString(),
                    "--zorder",
                    "a,b",
                    "--target-size",
                    Long.toString(TARGET_BYTES)));
            if (!withoutSpark) {
                theirRuns.add(optimizeOnSpark(linked(original, theirs), race));
            }
        }
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "%,d rows in %,d files, %,d MB.%n%n",
                rows,
                FILES,
                FileUtils.sizeOfDirectory(original.toFile()) / 1_000_000));
        text.append("| `optimize --zorder a,b` | Process | CPU | Without start-up |\n|---|--:|--:|--:|\n");
        text.append(optimizeLine("Millrace", ourRuns))
                .append(withoutSpark ? "" : optimizeLine("Delta on Spark", theirRuns));
        text.append("\n| Query | Table | Process | CPU | Jobs | MB read |\n|---|---|--:|--:|--:|--:|\n");
        for (String condition : CONDITIONS) {
            Sample before = query(original, condition, race);
            text.append(queryLine(condition, "as written", before, before));
            text.append(queryLine(condition, "optimized", query(ours, condition, race), before));
            if (!withoutSpark) {
                text.append(queryLine(condition, "optimized by Spark", query(theirs, condition, race), before));
            }
        }
        return text.toString();
    }

    /** Spark writes it, so that the files favour no reader. */
    private static Path generate(long rows, Race race) throws IOException, InterruptedException {
        Path table = race.dataFolder().resolve("delta-" + rows);
        if (!Files.exists(table)) {
            System.err.println("Generating " + table);
            Trial trial = race.newTrial();
            String create = "create table " + DeltaPeer.table(trial.output()) + " using delta as select id,"
                    + " int(pmod(xxhash64(id, 1), 1000000)) a, int(pmod(xxhash64(id, 2), 1000000)) b,"
                    + " cast(pmod(xxhash64(id, 3), 100000) / 100 as decimal(9,2)) amount,"
                    + " date_add(date '2024-01-01', int(pmod(xxhash64(id, 4), 366))) day,"
                    + " concat('user-', hex(xxhash64(id, 5)), hex(xxhash64(id, 6))) session"
                    + " from range(0, " + rows + ", 1, " + FILES + ")";
            Timing.of(DeltaPeer.running(trial, create), trial.folder());
            Files.createDirectories(table.getParent());
            Files.move(trial.output(), table);
        }
        return table;
    }

    /** A copy of a table that shares its files, which no Delta writer changes. */
    private static Path linked(Path table, Path copy) throws IOException {
        FileUtils.deleteDirectory(copy.toFile());
        try (Stream<Path> tree = Files.walk(table)) {
            for (Path entry : tree.toList()) {
                Path twin = copy.resolve(table.relativize(entry));
                if (Files.isDirectory(entry)) {
                    Files.createDirectories(twin);
                } else {
                    Files.createLink(twin, entry);
                }
            }
        }
        return copy;
    }

    private static Sample optimizeOnSpark(Path table, Race race) throws IOException, InterruptedException {
        Trial trial = race.newTrial();
        Timing timing = Timing.of(
                DeltaPeer.running(
                        trial,
                        "set spark.databricks.delta.optimize.maxFileSize = " + TARGET_BYTES,
                        "optimize " + DeltaPeer.table(table) + " zorder by (a, b)"),
                trial.folder());
        System.err.println("Spark's optimize: " + timing);
        double seconds = DeltaPeer.lastSeconds(Files.readAllLines(trial.folder().resolve("log")));
        return new Sample(timing.seconds(), timing.cpuSeconds(), seconds, 0, "");
    }

    private static Sample query(Path table, String condition, Race race) throws IOException, InterruptedException {
        List<Sample> runs = new ArrayList<>();
        for (int run = 0; run < race.runs(); run++) {
            runs.add(millrace(
                    race,
                    "aggregate",
                    table.toString(),
                    "--where",
                    condition,
                    "--agg",
                    "count(*)",
                    "--agg",
                    "sum(id)",
                    "--agg",
                    "sum(a + b)",
                    "--agg",
                    "sum(amount)",
                    "--agg",
                    "min(day)",
                    "--agg",
                    "max(session)"));
        }
        return median(runs);
    }

    private static Sample millrace(Race race, String... arguments) throws IOException, InterruptedException {
        Trial trial = race.newTrial();
        List<String> command = new ArrayList<>(List.of(arguments));
        command.addAll(List.of("--report", trial.report().toString()));
        ProcessBuilder process = MillraceScript.process(command, trial);
        process.command(Stream.concat(Stream.of("sh", "-c", COUNTING_READS, "sh"), process.command().stream())
                .toList());
        Timing timing = Timing.of(process, trial.folder());
        List<String> output = Files.readAllLines(trial.folder().resolve("log"));
        long bytes = Long.parseLong(output.get(output.size() - 1).replaceAll("\\D", ""));
        System.err.println("Millrace's " + arguments[0] + ": " + timing);
        JsonNode record = new ObjectMapper().readTree(trial.report().toFile());
        long jobMillis = 0;

        for (JsonNode stage : record.get("stages")) {
            jobMillis += stage.get("millis").asLong();
        }
        String answer = output.stream().filter(line -> line.matches("\\d+,.*")).collect(Collectors.joining());
        long workMillis = arguments[0].equals("optimize") ? record.get("millis").asLong() : jobMillis;
        return new Sample(timing.seconds(), timing.cpuSeconds(), workMillis / 1e3, bytes, answer);
    }

    private static Sample median(List<Sample> runs) {
        return runs.stream()
                .sorted(Comparator.comparingDouble(Sample::seconds))
                .toList()
                .get(runs.size() / 2);
    }

    private static String optimizeLine(String engine, List<Sample> runs) {
        Sample run = median(runs);
        return String.format(
                Locale.ROOT,
                "| %s | %.1f s | %.1f s | %.1f s |%n",
                engine,
                run.seconds(),
                run.cpuSeconds(),
                run.workSeconds());
    }

    private static String queryLine(String condition, String layout, Sample run, Sample before) throws IOException {
        if (run.answer().isEmpty() || !run.answer().equals(before.answer())) {
            throw new IOException(
                    "The table " + layout + " answers " + run.answer() + " instead of " + before.answer());
        }
        return String.format(
                Locale.ROOT,
                "| `%s` | %s | %.2f s (%.1fx) | %.1f s | %.2f s (%.1fx) | %.1f (%.1fx) |%n",
                condition,
                layout,
                run.seconds(),
                before.seconds() / run.seconds(),
                run.cpuSeconds(),
                run.workSeconds(),
                before.workSeconds() / run.workSeconds(),
                run.bytesRead() / 1e6,
                (double) before.bytesRead() / run.bytesRead());
    }
}
