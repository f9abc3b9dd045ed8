package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.RunRecord;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;

/** Hands a run's result to Oozie's launcher, through the files that it names in system properties. */
final class OozieOutput {
    /** Oozie's default limit. Beyond it the action fails, though its output has been published. */
    private static final int MAX_CAPTURED_BYTES = 2048;

    private OozieOutput() {}

    static void write(RunRecord run) throws IOException {
        String jobs = run.stages().stream().map(RunRecord.Stage::jobId).collect(Collectors.joining(","));
        writeUnlessThere("oozie.action.externalChildIDs", jobs.getBytes(UTF_8));
        writeUnlessThere("oozie.action.output.properties", captured(run));
    }

    /** The properties for {@code <capture-output/>}. */
    static byte[] captured(RunRecord run) throws IOException {
        Properties values = new Properties();
        values.setProperty("id", run.id());
        values.setProperty("status", run.status().name().toLowerCase(Locale.ROOT));
        values.setProperty("rows_written", Long.toString(run.rowsWritten()));
        values.setProperty("rows_rejected", Long.toString(run.rowsRejected()));
        values.setProperty(
                "partition_count", Integer.toString(run.partitionsWritten().size()));
        addIfRoom(values, "output", Objects.requireNonNullElse(run.output(), ""));
        addIfRoom(values, "partitions_written", String.join(",", run.partitionsWritten()));
        return stored(values);
    }

    private static void addIfRoom(Properties values, String key, String value) throws IOException {
        values.setProperty(key, value);
        if (stored(values).length > MAX_CAPTURED_BYTES) {
            values.remove(key);
        }
    }

    private static byte[] stored(Properties values) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        values.store(bytes, null);
        return bytes.toByteArray();
    }

    /** A program under {@code run} may have written the file itself, and its workflow relies on that. */
    private static void writeUnlessThere(String property, byte[] content) throws IOException {
        String name = System.getProperty(property);
        if (name != null && new File(name).createNewFile()) {
            // Unlike a channel, this stream works in a thread that was interrupted.
            try (OutputStream out = new FileOutputStream(name)) {
                out.write(content);
            }
        }
    }
}
