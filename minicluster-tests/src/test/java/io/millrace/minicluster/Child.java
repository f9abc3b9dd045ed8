package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** A process that a test started. Closing it leaves nothing of it running. */
record Child(Process process, Path out, Path err) implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    /** Keeps the process's output in files under {@code scratch}. */
    static Child start(ProcessBuilder command, Path scratch) throws IOException {
        Path out = Files.createTempFile(scratch, "stdout", ".txt");
        Path err = Files.createTempFile(scratch, "stderr", ".txt");
        // The JVM announces these on stderr, and a developer's own cluster is not for tests.
        command.environment()
                .keySet()
                .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "HADOOP_CONF_DIR"));
        return new Child(
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
    }

    static Outcome run(ProcessBuilder command, Path scratch) throws Exception {
        try (Child child = start(command, scratch)) {
            return child.outcome();
        }
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.call()) {
            assertThat(Instant.now()).as("waiting for " + what).isBefore(deadline);
            Thread.sleep(50);
        }
    }

    /** Waits until the process has announced a YARN application, or has ended. */
    void awaitApplication() throws Exception {
        await(
                "submission",
                () -> !process.isAlive()
                        || MiniCluster.APPLICATION
                                .matcher(Files.readString(err))
                                .find());
    }

    Outcome outcome() throws Exception {
        boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(ended).as("ended; so far it said: " + Files.readString(err)).isTrue();
        return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }
}
