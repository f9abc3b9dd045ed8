package io.millrace.benchmarks.race;

import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.process.Checkout;
import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.tuning.SortBuffer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that every benchmark of whole processes takes, and the races that they describe. */
public final class RaceOptions {
    private static final Pattern HEAP = Pattern.compile("([1-9]\\d{0,5})([mg])", Pattern.CASE_INSENSITIVE);
    private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[\\]{}\\\\]");

    @FunctionalInterface
    public interface Measurement {
        Findings take(Size size, Race race) throws IOException, InterruptedException;
    }

    /** An untimed command of the kind that will be timed. */
    @FunctionalInterface
    public interface WarmUp {
        List<String> arguments(Path scratchFolder) throws IOException;
    }

    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where tables are generated and kept. Default: benchmarks/target/data.")
    Path data = Checkout.resolve("benchmarks/target/data");

    @Option(names = "--size", split = ",", paramLabel = "SIZE", description = "full (default), tenth or tiny.")
    List<Size> sizes = new ArrayList<>(List.of(Size.FULL));

    @Option(names = "--runs", paramLabel = "N", description = "Runs to take the median of. Default: 3.")
    int runs = 3;

    @Option(
            names = "--heap",
            paramLabel = "SIZE",
            description = "Each JVM's heap and DuckDB's memory limit. Default: 4g.")
    String heap = "4g";

    /** For a benchmark of Millrace's templates or queries. */
    public int atEachSize(List<Contender> contenders, Measurement measurement)
            throws IOException, InterruptedException {
        return atEachSize(contenders, scratch -> MillraceScript.smallTemplate(), measurement);
    }

    /** Prints the findings at each size, and returns the exit status. */
    public int atEachSize(List<Contender> contenders, WarmUp warmUp, Measurement measurement)
            throws IOException, InterruptedException {
        Optional<Race> race = begin(contenders, warmUp);
        if (race.isEmpty()) {
            return 1;
        }
        boolean sound = true;
        for (Size size : sizes) {
            Findings findings = measurement.take(size, race.get().over(size.toString()));
            print("Size " + size, findings.tables());
            sound &= findings.comparisons().stream().allMatch(Comparison::isSound);
        }
        return sound ? 0 : 1;
    }

    /** Checks the options, and warms Millrace up. Absent if it does not start. */
    public Optional<Race> begin(List<Contender> contenders, WarmUp warmUp) throws IOException, InterruptedException {
        int heapMegabytes = heapMegabytes();
        Path dataFolder = data.toAbsolutePath().normalize();
        require(
                command.parent() == null
                        || command.parent()
                                .commandLine()
                                .getParseResult()
                                .matchedArgs()
                                .isEmpty(),
                "Put " + command.name() + " before every option and name.");
        require(runs > 0, "--runs must be at least 1, not " + runs);
        require(
                !GLOB_CHARACTER.matcher(dataFolder.toString()).find(),
                "The engines would read " + dataFolder
                        + " as a pattern. Give --data a folder without * ? [ ] { } or \\.");
        Path scratch = scratchFolder(dataFolder);
        if (contenders.stream().anyMatch(contender -> contender.engine() == Engine.MILLRACE)
                && !MillraceScript.warmUp(warmUp.arguments(scratch), scratch)) {
            return Optional.empty();
        }
        return Optional.of(new Race(contenders, runs, heapMegabytes, dataFolder, scratch));
    }

    public boolean isFullSize() {
        return sizes.equals(List.of(Size.FULL));
    }

    public void print(String title, String tables) {
        System.out.printf(
                "%n%s, heap %s, median of %d, %d %s cores, Java %s.%n%n%s",
                title,
                heap,
                runs,
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                System.getProperty("java.version"),
                tables);
    }

    public void requireKnown(List<String> names, List<String> known) {
        names.forEach(
                name -> require(known.contains(name), "No workload is named " + name + ". Choose from " + known + "."));
    }

    public void requireBufferSizes(String option, List<Integer> megabytes) {
        require(
                !megabytes.isEmpty()
                        && megabytes.stream().allMatch(size -> size >= 1 && size <= SortBuffer.MOST_MEGABYTES),
                option + " takes megabytes from 1 to " + SortBuffer.MOST_MEGABYTES + ", not " + megabytes);
    }

    public void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(command.commandLine(), message);
        }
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
}
