package io.millrace.benchmarks.race;

import io.millrace.benchmarks.data.DataFiles;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the contenders of a contest in turn, round after round, so that drift in the machine falls on all alike. */
public record Race(List<Contender> contenders, int runs, int heapMegabytes, Path dataFolder, Path scratchFolder) {
    public Race among(List<Contender> others, int otherRuns) {
        return new Race(others, otherRuns, heapMegabytes, dataFolder, scratchFolder);
    }

    /** The same race over the tables in one folder of its data. */
    public Race over(String folder) {
        return new Race(contenders, runs, heapMegabytes, dataFolder.resolve(folder), scratchFolder);
    }

    /** The same race over the tables of another size. */
    public Race beside(Size size) {
        return new Race(contenders, runs, heapMegabytes, dataFolder.resolveSibling(size.toString()), scratchFolder);
    }

    public Trial newTrial() throws IOException {
        return new Trial(dataFolder, Files.createTempDirectory(scratchFolder, "run"), heapMegabytes);
    }

    /** Generates a table unless it is there, reads it into the page cache, and returns its folder. */
    public Path prepare(GeneratedTable table) throws IOException {
        Path folder = table.generateIn(dataFolder);
        DataFiles.readIntoPageCache(folder);
        return folder;
    }

    public Findings runAll(List<? extends Contest> contests) throws IOException, InterruptedException {
        List<Comparison> comparisons = new ArrayList<>();
        for (Contest contest : contests) {
            comparisons.add(run(contest));
        }
        return new Findings(new MarkdownReport(contenders, comparisons).render(), comparisons);
    }

    public Comparison run(Contest contest) throws IOException, InterruptedException {
        for (Path input : contest.prepare(dataFolder, scratchFolder)) {
            DataFiles.readIntoPageCache(input);
        }
        Map<Contender, Outcome> outcomes = new LinkedHashMap<>();
        Set<Contender> failed = new HashSet<>();
        for (int round = 1; round <= runs; round++) {
            for (Contender contender : contenders) {
                if (!contest.admits(contender)
                        || failed.contains(contender)
                        || (round > 1 && contender.mode() == Contender.Mode.WARM)) {
                    continue;
                }
                String label = contest.name() + ", run " + round + ", " + contender;
                Trial trial = newTrial();
                try {
                    Timing timing = contest.time(contender, trial);
                    System.err.println(label + ": " + timing);
                    Outcome earlier = outcomes.get(contender);
                    outcomes.put(
                            contender,
                            earlier == null ? contest.inspect(contender, trial, timing) : earlier.plus(timing));
                } catch (Timing.ProcessFailedException | Result.DisorderException | SQLException e) {
                    System.err.println(label + " failed: " + e.getMessage());
                    outcomes.remove(contender);
                    failed.add(contender);
                } finally {
                    contest.cleanUp(trial);
                }
            }
        }
        Comparison comparison = new Comparison(contest.name(), outcomes, failed);
        if (!comparison.agrees()) {
            outcomes.forEach((contender, outcome) ->
                    System.err.println(contest.name() + ", " + contender + ": " + outcome.fingerprint()));
        }
        return comparison;
    }
}
