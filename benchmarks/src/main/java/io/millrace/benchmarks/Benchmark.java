package io.millrace.benchmarks;

import io.millrace.benchmarks.data.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/benchmark}. Tables go to stdout, each run's time to stderr. */
@Command(
        name = "bin/benchmark",
        sortOptions = false,
        description = "Times Millrace, Spark and DuckDB on generated data, and checks that their results agree.")
public final class Benchmark implements Callable<Integer> {
    private static final Pattern HEAP = Pattern.compile("([1-9]\\d{0,5})([mg])", Pattern.CASE_INSENSITIVE);
    private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[\\]{}\\\\]");

    @Parameters(paramLabel = "NAME", description = "Workloads to run. Default: all.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where tables are generated and kept. Default: benchmarks/target/data.")
    Path data = Path.of(System.getProperty("millrace.checkout", ""), "benchmarks", "target", "data");

    @Option(names = "--size", split = ",", paramLabel = "SIZE", description = "full (default), tenth or tiny.")
    List<Size> sizes = new ArrayList<>(List.of(Size.FULL));

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "ENGINE",
            description = "millrace, spark, duckdb. Default: all.")
    List<Engine> engines = new ArrayList<>(List.of(Engine.values()));

    @Option(names = "--runs", paramLabel = "N", description = "Runs to take the median of. Default: 3.")
    int runs = 3;

    @Option(
            names = "--heap",
            paramLabel = "SIZE",
            description = "Each JVM's heap and DuckDB's memory limit. Default: 4g.")
    String heap = "4g";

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
        int heapMegabytes = heapMegabytes();
        Path dataFolder = data.toAbsolutePath().normalize();
        require(runs > 0, "--runs must be at least 1, not " + runs);
        require(
                !GLOB_CHARACTER.matcher(dataFolder.toString()).find(),
                "The engines would read " + dataFolder
                        + " as a pattern. Give --data a folder without * ? [ ] { } or \\.");
        List<String> known =
                Workloads.all(Size.TINY, sparkJoin).stream().map(Workload::name).toList();
        names.forEach(
                name -> require(known.contains(name), "No workload is named " + name + ". Choose from " + known + "."));

        // The script builds Millrace when it is stale and prepares for quick starts, which must not fall into a timed
        // run.
        if (engines.contains(Engine.MILLRACE)
                && new ProcessBuilder(
                                        MillraceCommand.script(),
                                        "convert",
                                        Path.of(MillraceCommand.script())
                                                .resolveSibling("../examples/customers.parquet")
                                                .normalize()
                                                .toString())
                                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                                .redirectError(ProcessBuilder.Redirect.INHERIT)
                                .start()
                                .waitFor()
                        != 0) {
            System.err.println(MillraceCommand.script() + " does not start, so nothing was timed.");
            return 1;
        }
        Path scratch = scratchFolder(dataFolder);
        List<Contender> contenders = contenders();
        boolean sound = true;
        for (Size size : sizes) {
            Race race = new Race(contenders, runs, heapMegabytes, dataFolder.resolve(size.toString()), scratch);
            List<Comparison> comparisons = new ArrayList<>();
            for (Workload workload : Workloads.all(size, sparkJoin)) {
                if (names.isEmpty() || names.contains(workload.name())) {
                    comparisons.add(race.run(workload));
                }
            }
            System.out.printf(
                    "%nSize %s, heap %s, median of %d, %d %s cores, Java %s.%n%n%s",
                    size,
                    heap,
                    runs,
                    Runtime.getRuntime().availableProcessors(),
                    System.getProperty("os.arch"),
                    System.getProperty("java.version"),
                    new MarkdownReport(contenders, comparisons).render());
            sound &= comparisons.stream().allMatch(Comparison::isSound);
        }
        return sound ? 0 : 1;
    }

    private List<Contender> contenders() {
        return Stream.of(Contender.values())
                .filter(contender -> engines.contains(contender.engine()))
                .filter(contender -> switch (contender.mode()) {
                    case BEST -> true;
                    case WARM -> warm;
                    case SKEW_OFF -> skewOff;
                })
                .toList();
    }

    private int heapMegabytes() {
        Matcher size = HEAP.matcher(heap);
        require(size.matches(), "--heap takes a size such as 768m or 4g, not " + heap);
        return Integer.parseInt(size.group(1)) * (size.group(2).equalsIgnoreCase("g") ? 1024 : 1);
    }

    /** Outputs run to gigabytes, so they are deleted even when the benchmark is interrupted. */
    private static Path scratchFolder(Path dataFolder) throws IOException {
        Path scratch = Files.createTempDirectory(Files.createDirectories(dataFolder), "scratch");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            FileUtils.deleteQuietly(scratch.toFile());
        }));
        return scratch;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(commandLine(), message);
        }
    }
}
