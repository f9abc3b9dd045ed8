package io.millrace.benchmarks.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.Collectors;

/** The cost of one whole process. */
public record Timing(double seconds, double cpuSeconds, long peakResidentBytes) {
    /** The process ended with a status other than 0. */
    public static final class ProcessFailedException extends IOException {
        private static final long serialVersionUID = 1;

        public ProcessFailedException(String message) {
            super(message);
        }
    }

    /** Runs the process under GNU time, in {@code folder}, where it also keeps the process's output. */
    public static Timing of(ProcessBuilder process, Path folder) throws IOException, InterruptedException {
        return of(
                process.redirectErrorStream(true).redirectOutput(log(folder).toFile()), folder, (line, seconds) -> {});
    }

    /** Hands each line of the standard output to {@code lines} as it comes, with the seconds since the start. */
    public static Timing of(ProcessBuilder process, Path folder, ObjDoubleConsumer<String> lines)
            throws IOException, InterruptedException {
        Path usage = folder.resolve("usage");
        Path log = log(folder);
        List<String> command = new ArrayList<>(List.of("time", "--format=%U %S %M", "--output=" + usage));
        command.addAll(process.command());
        process.command(command).directory(folder.toFile()).redirectError(log.toFile());
        // Scripts then start the JDK that the peers run on, and GNU time writes its decimals with a point.
        process.environment().put("JAVA_HOME", System.getProperty("java.home"));
        process.environment().put("LC_NUMERIC", "C");
        long start = System.nanoTime();
        Process running = process.start();
        try (BufferedReader output = running.inputReader(UTF_8)) {
            output.lines().forEach(line -> lines.accept(line, (System.nanoTime() - start) / 1e9));
        }
        int status = running.waitFor();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (status != 0) {
            throw new ProcessFailedException("exit status " + status + "\n"
                    + new String(Files.readAllBytes(log), UTF_8)
                            .lines()
                            .limit(30)
                            .collect(Collectors.joining("\n")));
        }
        String[] fields = Files.readString(usage).strip().split(" ", 3);
        return new Timing(
                seconds,
                Double.parseDouble(fields[0]) + Double.parseDouble(fields[1]),
                Long.parseLong(fields[2]) * 1024);
    }

    private static Path log(Path folder) {
        return folder.resolve("log");
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT, "%.2f s (process: %.2f s of CPU, %d MiB)", seconds, cpuSeconds, peakResidentBytes >> 20);
    }
}
