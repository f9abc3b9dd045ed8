package io.millrace.benchmarks;

import io.millrace.benchmarks.data.GeneratedTable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Runs the contenders of a workload in turn, round after round, so that drift in the machine falls on all alike. */
record Race(List<Contender> contenders, int runs, int heapMegabytes, Path dataFolder, Path scratchFolder) {
    Comparison run(Workload workload) throws IOException, InterruptedException {
        for (GeneratedTable<?> table : workload.tables()) {
            table.generateIn(dataFolder);
            // Whoever runs first should not be the one to pay for a cold page cache.
            for (Path file : dataFiles(table.folderIn(dataFolder))) {
                Files.copy(file, OutputStream.nullOutputStream());
            }
        }
        Map<Contender, Outcome> outcomes = new EnumMap<>(Contender.class);
        Set<Contender> failed = new TreeSet<>();
        for (int round = 1; round <= runs; round++) {
            for (Contender contender : contenders) {
                Launcher launcher = workload.launchers().get(contender);
                if (launcher == null
                        || failed.contains(contender)
                        || (round > 1 && contender.mode() == Contender.Mode.WARM)) {
                    continue;
                }
                String label = workload.name() + ", run " + round + ", " + contender;
                Trial trial = new Trial(
                        workload.tables(),
                        workload.result(),
                        dataFolder,
                        Files.createTempDirectory(scratchFolder, "run"),
                        heapMegabytes);
                try {
                    Timing timing = time(contender, launcher, trial);
                    System.err.printf(
                            Locale.ROOT,
                            "%s: %.2f s (process: %.2f s of CPU, %d MiB)%n",
                            label,
                            timing.seconds(),
                            timing.cpuSeconds(),
                            timing.peakResidentBytes() >> 20);
                    Outcome earlier = outcomes.get(contender);
                    outcomes.put(
                            contender,
                            earlier == null ? inspect(workload, contender, trial, timing) : earlier.plus(timing));
                } catch (Timing.ProcessFailedException | Result.DisorderException | SQLException e) {
                    System.err.println(label + " failed: " + e.getMessage());
                    outcomes.remove(contender);
                    failed.add(contender);
                } finally {
                    PathUtils.deleteDirectory(trial.folder());
                }
            }
        }
        Comparison comparison = new Comparison(workload.name(), outcomes, failed);
        if (!comparison.agrees()) {
            outcomes.forEach((contender, outcome) ->
                    System.err.println(workload.name() + ", " + contender + ": " + outcome.fingerprint()));
        }
        return comparison;
    }

    private static Timing time(Contender contender, Launcher launcher, Trial trial)
            throws IOException, InterruptedException, Timing.ProcessFailedException {
        Timing process = Timing.of(launcher.command(trial), trial.folder());
        if (contender.mode() != Contender.Mode.WARM) {
            return process;
        }
        return new Timing(
                Double.parseDouble(Files.readString(trial.warmSeconds())),
                process.cpuSeconds(),
                process.peakResidentBytes());
    }

    private static Outcome inspect(Workload workload, Contender contender, Trial trial, Timing timing)
            throws IOException, SQLException, Result.DisorderException {
        workload.result().checkOrder(trial.output());
        Fingerprint fingerprint =
                Fingerprint.of(trial.output(), workload.result().format());
        long bytes = 0;
        for (Path file : dataFiles(trial.output())) {
            bytes += Files.size(file);
        }
        Optional<JoinBalance> balance = workload.isSkewed() && contender.engine() == Engine.MILLRACE
                ? Optional.of(JoinBalance.read(trial.report()))
                : Optional.empty();
        return new Outcome(List.of(timing), fingerprint, bytes, balance);
    }

    private static List<Path> dataFiles(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> !file.getFileName().toString().matches("[_.].*"))
                    .toList();
        }
    }
}
