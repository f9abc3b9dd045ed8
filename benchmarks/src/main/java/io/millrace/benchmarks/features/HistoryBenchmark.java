package io.millrace.benchmarks.features;

import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.race.Markdown;
import io.millrace.benchmarks.race.Medians;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What the history costs: recording a small run, and listing many. */
@Command(
        name = "history",
        description = "Times a small run with and without its record, and the listing of a large history.")
public final class HistoryBenchmark implements Callable<Integer> {
    private static final int HEAP_MEGABYTES = 1024;

    @Option(names = "--records", paramLabel = "N", description = "Runs in the history. Default: 10000.")
    int records = 10_000;

    @Option(names = "--runs", paramLabel = "N", description = "Timings of each command. Default: 5.")
    int runs = 5;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory("millrace-history");
        try {
            Path history = scratch.resolve("history");
            List<String> small = MillraceScript.smallTemplate();
            if (!MillraceScript.warmUp(with(history, small), scratch)) {
                return 1;
            }
            multiply(history);
            Map<String, List<Timing>> timings = new LinkedHashMap<>();
            for (int run = 0; run < Math.max(1, runs); run++) {
                Files.deleteIfExists(history.resolve("_index"));
                Map<String, List<String>> commands = new LinkedHashMap<>();
                commands.put("list " + records + " runs, none indexed", with(history, List.of("history", "list")));
                commands.put("list " + records + " runs again", with(history, List.of("history", "list")));
                commands.put("small run, recorded", with(scratch.resolve("other"), small));
                commands.put(
                        "small run, not recorded",
                        Stream.concat(Stream.of("-Dmillrace.history.keep=nothing"), small.stream())
                                .toList());
                for (Map.Entry<String, List<String>> command : commands.entrySet()) {
                    timings.computeIfAbsent(command.getKey(), name -> new ArrayList<>())
                            .add(Timing.of(
                                    MillraceScript.process(command.getValue(), HEAP_MEGABYTES, scratch), scratch));
                }
            }
            List<List<String>> rows = new ArrayList<>(List.of(List.of("Command", "Median seconds", "CPU seconds")));
            timings.forEach((name, all) -> rows.add(List.of(
                    name,
                    Markdown.number(2, Medians.of(all, Timing::seconds)),
                    Markdown.number(2, Medians.of(all, Timing::cpuSeconds)))));
            System.out.print(Markdown.table(rows));
            return 0;
        } finally {
            FileUtil.fullyDelete(scratch.toFile());
        }
    }

    /** Copies the summary of the history's one run under other ids. */
    private void multiply(Path history) throws IOException {
        Path first;
        try (Stream<Path> files = Files.list(history)) {
            first = files.filter(file -> file.toString().endsWith(".jsonl"))
                    .findFirst()
                    .orElseThrow();
        }
        String id = first.getFileName().toString().replace(".jsonl", "");
        String summary = Files.readString(first);
        for (int copy = 1; copy < records; copy++) {
            Files.writeString(history.resolve(id + copy + ".jsonl"), summary.replace(id, id + copy));
        }
    }

    private static List<String> with(Path history, List<String> arguments) {
        return Stream.concat(Stream.of("-Dmillrace.history.dir=" + history), arguments.stream())
                .toList();
    }
}
