package io.millrace.benchmarks.scale;

import static io.millrace.benchmarks.race.Markdown.number;

import io.millrace.benchmarks.data.DuckDb;
import io.millrace.benchmarks.data.Format;
import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.Markdown;
import io.millrace.benchmarks.race.Medians;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.race.RaceOptions;
import io.millrace.benchmarks.result.Fingerprint;
import io.millrace.benchmarks.result.JoinBalance;
import io.millrace.benchmarks.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/benchmark scale}. */
@Command(
        name = "scale",
        sortOptions = false,
        description =
                "Plans and runs shuffles with 2,000 reducers and scans of 100,000 files, and checks their results.")
public final class ScaleBenchmark implements Callable<Integer> {
    private static final List<String> PLAN_HEADINGS = List.of(
            "Plan for YARN", "Reducers or files", "Seconds", "CPU seconds", "Live heap, MiB", "Maps", "Reducers");
    private static final List<String> RUN_HEADINGS = List.of(
            "Local run",
            "Reducers or files",
            "Seconds",
            "CPU seconds",
            "Load, max ÷ mean",
            "job.xml, KiB",
            "Splits, KiB",
            "Record, KiB");
    private static final double KIBIBYTE = 1024;

    @Parameters(
            paramLabel = "NAME",
            description = "aggregate, skew-join, sort, flat, partitioned, large-files. Default: all.")
    List<String> names = new ArrayList<>();

    @Mixin
    RaceOptions options = new RaceOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        options.requireKnown(names, ScaleCase.NAMES);
        return options.atEachSize(List.of(Contender.MILLRACE), (size, race) -> {
            List<List<String>> plans = new ArrayList<>(List.of(PLAN_HEADINGS));
            List<List<String>> runs = new ArrayList<>(List.of(RUN_HEADINGS));
            for (String name : names.isEmpty() ? ScaleCase.NAMES : names) {
                Path input = Files.createTempDirectory(race.scratchFolder(), "input");
                ScaleCase scaled = ScaleCase.prepare(
                        name, size, race.dataFolder().resolve("..").normalize(), input);
                try {
                    plans.add(plan(name, scaled, race));
                    if (scaled.oracle().isPresent()) {
                        runs.add(run(name, scaled, race));
                    }
                } catch (Timing.ProcessFailedException | Result.DisorderException | SQLException e) {
                    throw new IOException(name + " failed: " + e.getMessage(), e);
                }
                PathUtils.deleteDirectory(input);
            }
            return Findings.checked(Markdown.table(plans) + "\n" + Markdown.table(runs));
        });
    }

    /** The driver's share alone: {@code --explain} does all that precedes submitting, and contacts no cluster. */
    private static List<String> plan(String name, ScaleCase scaled, Race race)
            throws IOException, InterruptedException {
        Trial trial = race.newTrial();
        List<String> explain = scaled.command()
                .with("-o", trial.output().toString(), "--explain", "-Dmapreduce.framework.name=yarn")
                .arguments();
        List<Timing> timings = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (int round = 0; round < race.runs(); round++) {
            timings.add(Timing.of(
                    MillraceScript.process(explain, trial),
                    trial.folder(),
                    (line, seconds) -> text.append(line).append('\n')));
            System.err.println(name + ", plan: " + timings.get(round));
        }

        List<String> row = row(name, scaled, timings);
        row.add(number(0, LiveHeap.mebibytes(MillraceScript.process(explain, trial), trial.folder())));
        for (String tasks : List.of("maps", "reducers")) {
            Matcher decision =
                    Pattern.compile("stage-1\\." + tasks + " = (\\d+)").matcher(text);
            row.add(decision.find() ? decision.group(1) : "");
        }
        return row;
    }

    private static List<String> run(String name, ScaleCase scaled, Race race)
            throws IOException, InterruptedException, SQLException {
        Trial trial = race.newTrial();
        List<String> arguments = scaled.command()
                .with(
                        "-o",
                        trial.output().toString(),
                        "--mode",
                        "overwrite",
                        "--report",
                        trial.report().toString())
                .with("-Dhadoop.tmp.dir=" + trial.spillFolder())
                .arguments();
        List<Timing> timings = new ArrayList<>();
        try (SubmittedFiles submitted = new SubmittedFiles(trial.spillFolder())) {
            for (int round = 0; round < race.runs(); round++) {
                timings.add(Timing.of(MillraceScript.process(arguments, trial), trial.folder()));
                System.err.println(name + ", run: " + timings.get(round));
                // The next round would learn from this one's record.
                PathUtils.deleteDirectory(trial.home());
            }
            check(scaled, trial);

            List<String> row = row(name, scaled, timings);
            row.add(number(2, JoinBalance.read(trial.report()).maxOverMean()));
            row.add(number(0, submitted.bytes("job.xml") / KIBIBYTE));
            row.add(number(0, submitted.bytes("job.split") / KIBIBYTE));
            row.add(number(0, Files.size(trial.report()) / KIBIBYTE));
            return row;
        } finally {
            PathUtils.deleteDirectory(trial.folder());
        }
    }

    private static void check(ScaleCase scaled, Trial trial) throws IOException, SQLException {
        Path expected = Files.createDirectory(trial.folder().resolve("expected"));
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("copy (" + scaled.oracle().orElseThrow() + ") to "
                    + DuckDb.literal(expected.resolve("rows.parquet")));
        }
        Result result = new Result(Format.PARQUET, scaled.order());
        result.checkOrder(trial.output());
        Fingerprint ours = Fingerprint.of(trial.output(), result);
        Fingerprint theirs = Fingerprint.of(expected, result);
        if (!ours.equals(theirs)) {
            throw new IOException(scaled.command().arguments() + " gave " + ours + ", and DuckDB " + theirs);
        }
    }

    private static List<String> row(String name, ScaleCase scaled, List<Timing> timings) {
        return new ArrayList<>(List.of(
                name,
                Integer.toString(scaled.count()),
                number(1, Medians.of(timings, Timing::seconds)),
                number(1, Medians.of(timings, Timing::cpuSeconds))));
    }
}
