package io.millrace.benchmarks.unchanged;

import io.millrace.benchmarks.data.DataFiles;
import io.millrace.benchmarks.data.JobTexts;
import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Findings;
import io.millrace.benchmarks.race.Markdown;
import io.millrace.benchmarks.race.Medians;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.race.RaceOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** What the advised profile alone does for jobs that a site's settings, or their input, make slow. */
@Command(
        name = "advice",
        description = "Times badly tuned jobs on stock Hadoop, and with the profile that advise writes.")
public final class AdviceBenchmark implements Callable<Integer> {
    private static final int SMALL_FILES = 500;
    private static final int SMALL_FILE_LINES = 200;
    private static final String REDUCERS = "-D" + MRJobConfig.NUM_REDUCES + "=" + StockHadoop.SLOTS;

    @Mixin
    final RaceOptions options = new RaceOptions();

    /** {@code site} holds the bad settings, which every run of the job gets. */
    private record BadJob(String name, JobJar jar, List<String> program, Path input, Map<String, String> site) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        return options.atEachSize(List.of(Contender.MILLRACE), UnchangedJobs::smallRun, (size, race) -> {
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("Job", "Findings", "Stock Hadoop, s", "`auto`, s", "Advised, s", "Stock / advised"));
            for (BadJob job : jobs(size, race)) {
                try {
                    rows.add(measure(job, race));
                } catch (Timing.ProcessFailedException e) {
                    throw new IOException(job.name() + " failed", e);
                }
            }
            return Findings.checked(Markdown.table(rows));
        });
    }

    private static List<BadJob> jobs(Size size, Race race) throws IOException {
        Path prose = race.prepare(JobTexts.proseSample(size));
        Map<String, String> cramped = Map.of(MRJobConfig.IO_SORT_MB, "1", MRJobConfig.IO_SORT_FACTOR, "2");
        return List.of(
                new BadJob(
                        "wordcount, 1 MB buffer, merge factor 2",
                        JobJar.EXAMPLES,
                        List.of("wordcount"),
                        prose,
                        cramped),
                new BadJob(
                        "secondarysort, 1 MB buffer, merge factor 2",
                        JobJar.EXAMPLES,
                        List.of("secondarysort"),
                        race.prepare(JobTexts.numberPairs(size)),
                        cramped),
                new BadJob(
                        "word count without a combiner",
                        JobJar.WORD_COUNT_WITHOUT_COMBINER,
                        List.of(),
                        prose,
                        Map.of()),
                new BadJob(
                        "wordcount of small files",
                        JobJar.EXAMPLES,
                        List.of("wordcount"),
                        crumble(prose, race),
                        Map.of()));
    }

    private static Path crumble(Path text, Race race) throws IOException {
        Path folder = Files.createTempDirectory(race.scratchFolder(), "small");
        List<String> lines = Files.readAllLines(DataFiles.in(text).get(0));
        for (int file = 0; file < Math.min(SMALL_FILES, lines.size() / SMALL_FILE_LINES + 1); file++) {
            int start = file * SMALL_FILE_LINES;
            Files.write(
                    folder.resolve("part-" + file),
                    lines.subList(start, Math.min(lines.size(), start + SMALL_FILE_LINES)));
        }
        return folder;
    }

    private static List<String> measure(BadJob job, Race race) throws IOException, InterruptedException {
        Trial recorded = race.newTrial();
        Timing.of(command(job, recorded, "stock"), recorded.folder());
        String profile = recorded.folder().resolve("advised.yaml").toString();
        Set<String> findings = new LinkedHashSet<>();
        Timing.of(
                MillraceScript.process(List.of("advise", recorded.report().toString(), "-o", profile), recorded),
                recorded.folder(),
                (line, seconds) -> {
                    if (line.matches("\\d+\\. .*")) {
                        findings.add(line.substring(line.indexOf(' ') + 1, line.indexOf(',')));
                    }
                });
        System.err.print(Files.readString(Path.of(profile)));
        double stock = medianSeconds(job, race, null, recorded);
        double auto = medianSeconds(job, race, "auto", recorded);
        double advised = medianSeconds(job, race, profile, recorded);
        return List.of(
                job.name(),
                String.join(", ", findings),
                Markdown.number(2, stock),
                Markdown.number(2, auto),
                Markdown.number(2, advised),
                Markdown.number(2, stock / advised));
    }

    /** Every run must write the same bytes as the recorded one. */
    private static double medianSeconds(BadJob job, Race race, @Nullable String profile, Trial recorded)
            throws IOException, InterruptedException {
        double[] seconds = new double[race.runs()];
        for (int run = 0; run < seconds.length; run++) {
            Trial trial = race.newTrial();
            Timing timing = Timing.of(command(job, trial, profile), trial.folder());
            System.err.println(job.name() + ", " + Objects.requireNonNullElse(profile, "Hadoop") + ": " + timing);
            seconds[run] = timing.seconds();
            for (Path file : DataFiles.in(recorded.output())) {
                if (Files.mismatch(file, trial.output().resolve(file.getFileName())) >= 0) {
                    throw new IOException(
                            job.name() + " wrote another " + file.getFileName() + " with the profile " + profile);
                }
            }
            PathUtils.deleteDirectory(trial.folder());
        }
        return Medians.of(seconds);
    }

    /** Without a profile, stock Hadoop. Millrace reads the same site file. */
    private static ProcessBuilder command(BadJob job, Trial trial, @Nullable String profile) throws IOException {
        Path jar = job.jar().locate(trial.folder());
        List<String> arguments = new ArrayList<>(job.program());
        arguments.addAll(
                List.of(REDUCERS, job.input().toString(), trial.output().toString()));
        ProcessBuilder stock = StockHadoop.command(jar, arguments, job.site(), trial);
        if (profile == null) {
            return stock;
        }
        arguments.addAll(
                0,
                List.of("run", "--profile", profile, "--report", trial.report().toString(), jar.toString()));
        ProcessBuilder millrace = MillraceScript.process(arguments, trial);
        millrace.environment()
                .put("HADOOP_CONF_DIR", trial.folder().resolve("conf").toString());
        return millrace;
    }
}
