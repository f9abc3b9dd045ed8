package io.millrace.benchmarks.features;

import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.OddTables;
import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.data.SkewTables;
import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.Markdown;
import io.millrace.benchmarks.race.Medians;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.race.RaceOptions;
import io.millrace.benchmarks.unchanged.JobJar;
import io.millrace.benchmarks.workload.MillraceCommand;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The commands that the workloads leave out. What they print is for people, so it is not compared. */
@Command(
        name = "commands",
        sortOptions = false,
        description = "Times the other commands, beside Spark where it has their like.")
public final class CommandBenchmark implements Callable<Integer> {
    @Mixin
    RaceOptions options = new RaceOptions();

    /** {@code sql} is Spark's nearest query, or empty. */
    private record Step(String title, List<String> arguments, List<GeneratedTable> tables, String sql) {
        static Step alone(String title, String... arguments) {
            return new Step(title, List.of(arguments), List.of(), "");
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        return options.atEachSize(List.of(Contender.MILLRACE), (size, race) -> Findings.checked(table(size, race)));
    }

    private static String table(Size size, Race race) throws IOException, InterruptedException {
        List<Step> steps = steps(size, race);
        double[][] ours = new double[steps.size()][race.runs()];
        double[][] sparks = new double[steps.size()][race.runs()];
        for (int run = 0; run < race.runs(); run++) {
            // Later steps use the table and the history that earlier ones leave.
            Trial trial = race.newTrial();
            for (int index = 0; index < steps.size(); index++) {
                Step step = steps.get(index);
                ours[index][run] = Timing.of(MillraceScript.process(step.arguments(), trial), trial.folder())
                        .seconds();
                sparks[index][run] = step.sql().isEmpty() ? Double.NaN : timeSpark(step, race.newTrial());
            }
            PathUtils.deleteDirectory(trial.folder());
        }
        List<List<String>> rows = new ArrayList<>(List.of(List.of("Command", "Millrace", "Spark", "Spark ÷ Millrace")));
        for (int index = 0; index < steps.size(); index++) {
            double seconds = Medians.of(ours[index]);
            double spark = Medians.of(sparks[index]);
            rows.add(List.of(
                    steps.get(index).title(),
                    Markdown.number(2, seconds),
                    Markdown.number(2, spark),
                    Markdown.number(1, spark / seconds)));
        }
        return Markdown.table(rows);
    }

    private static double timeSpark(Step step, Trial trial) throws IOException, InterruptedException {
        Workload workload = Workload.of(step.title(), step.tables(), new MillraceCommand(step.arguments()), step.sql());
        return Timing.of(workload.command(Contender.SPARK, trial), trial.folder())
                .seconds();
    }

    private static List<Step> steps(Size size, Race race) throws IOException {
        GeneratedTable features = OddTables.features(size);
        GeneratedTable documents = OddTables.documents(size);
        GeneratedTable facts = SkewTables.narrow(size).facts();
        GeneratedTable visits = OddTables.visits(size);
        for (GeneratedTable table : List.of(features, documents, facts, visits)) {
            race.prepare(table);
        }
        Path data = race.dataFolder();
        String examples = JobJar.EXAMPLES.locate(race.scratchFolder()).toString();
        return List.of(
                new Step(
                        "`schema`, 500 columns",
                        List.of("schema", features.folderIn(data).toString()),
                        List.of(features),
                        "describe features"),
                histogram("`histogram`, a hot key", facts, "k", data),
                histogram("`histogram`, long strings", documents, "url", data),
                Step.alone(
                        "`convert` to Delta, nested",
                        "convert",
                        visits.folderIn(data).toString(),
                        "--format",
                        "delta",
                        "-o",
                        "visits"),
                Step.alone("`optimize --zorder`, nested", "optimize", "visits", "--zorder", "visitor,id"),
                Step.alone("`vacuum`", "vacuum", "visits"),
                Step.alone("`history filters`", "history", "filters"),
                Step.alone("`history report`", "history", "report", "last", "-o", "run.html"),
                Step.alone("`advise`", "advise", "last"),
                Step.alone("`profile show`", "profile", "show", "auto"),
                Step.alone(
                        "`cache status`",
                        "-Dmillrace.cache.dir=" + race.scratchFolder().resolve("cache"),
                        "-Dmillrace.cache.size=1g",
                        "cache",
                        "status"),
                Step.alone("`combiner`", "combiner", examples, "org.apache.hadoop.examples.WordCount$IntSumReducer"));
    }

    private static Step histogram(String title, GeneratedTable table, String key, Path data) {
        return new Step(
                title,
                List.of("histogram", table.folderIn(data).toString(), "--by", key),
                List.of(table),
                "select " + key + ", count(*) as n from " + table.name() + " group by 1 order by n desc limit 20");
    }
}
