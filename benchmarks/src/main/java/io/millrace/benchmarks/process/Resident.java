package io.millrace.benchmarks.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that stays for many trials, and ends when it is closed. It speaks in lines, and its log is kept. */
public final class Resident implements Closeable {
    private final Process process;
    private final Path log;

    public Resident(ProcessBuilder command, Path folder) throws IOException {
        log = Files.createTempFile(folder, "resident", ".log");
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        process = command.directory(folder.toFile()).redirectError(log.toFile()).start();
    }

    public void send(String line) throws IOException {
        process.outputWriter(UTF_8).append(line).append('\n').flush();
    }

    /** The rest of the next line on stdout that starts with the mark. */
    public String receive(String mark) throws IOException {
        BufferedReader output = process.inputReader(UTF_8);
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(mark)) {
                return line.substring(mark.length());
            }
        }
        throw ended();
    }

    /** Waits until the log has a match, and returns its first group. */
    public String awaitInLog(Pattern pattern) throws IOException, InterruptedException {
        do {
            Matcher match = pattern.matcher(log());
            if (match.find()) {
                return match.group(1);
            }
        } while (!process.waitFor(50, TimeUnit.MILLISECONDS));
        throw ended();
    }

    public double cpuSeconds() {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
    }

    public long peakResidentBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                .sum();
    }

    private String log() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    private IOException ended() throws IOException {
        return new IOException("A process ended early:\n" + log());
    }

    @Override
    public void close() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }
}
