package io.millrace.cli.console;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The local file that {@code --report} names, and the run record's form in JSON. */
public final class ReportFile {
    private final File file;

    private ReportFile(File file) {
        this.file = file;
    }

    /** Refuses a file that cannot or must not be written, and changes nothing. */
    public static ReportFile check(String name, List<String> inputs) {
        if (name.contains("://")) {
            throw refusal(name + " is a URI");
        }
        File file = new File(name);
        try {
            if (file.createNewFile()) {
                Files.delete(file.toPath());
            } else if (file.isDirectory() || !file.canWrite()) {
                throw refusal(name + (file.isDirectory() ? " is a folder" : " is read-only"));
            }
            for (String input : inputs) {
                if (file.getCanonicalFile().equals(new File(input).getCanonicalFile())) {
                    throw refusal(name + " is an input");
                }
            }
        } catch (IOException e) {
            throw refusal("\"" + name + "\" cannot be created (" + e.getMessage() + ")");
        }
        return new ReportFile(file);
    }

    private static MillraceException refusal(String problem) {
        return new MillraceException(
                ErrorCode.INVALID_OPTION,
                "--report: " + problem + ". Name a local file in a folder that you can write to.");
    }

    public void write(RunRecord run) {
        // Unlike a channel, this stream works in a thread that was interrupted, as a killed run's is.
        try (OutputStream out = new FileOutputStream(file);
                JsonGenerator json = new JsonFactory().createGenerator(out).useDefaultPrettyPrinter()) {
            writeRun(json, run);
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new MillraceException(
                    ErrorCode.IO_ERROR,
                    "The run's status is \"" + word(run.status()) + "\", but its report could not be written to " + file
                            + ": " + e.getMessage(),
                    e);
        }
    }

    private static void writeRun(JsonGenerator json, RunRecord run) throws IOException {
        json.writeStartObject();
        json.writeNumberField("format_version", RunRecord.FORMAT_VERSION);
        json.writeStringField("id", run.id());
        json.writeStringField("name", run.name());
        json.writeStringField("status", word(run.status()));
        json.writeStringField("error", run.error());
        json.writeStringField("started", run.started().toString());
        json.writeNumberField("millis", run.millis());
        writeMap(json, "tags", run.tags());
        json.writeStringField("output", run.output());
        json.writeNumberField("rows_written", run.rowsWritten());
        json.writeNumberField("rows_rejected", run.rowsRejected());
        json.writeArrayFieldStart("partitions_written");
        for (String partition : run.partitionsWritten()) {
            json.writeString(partition);
        }
        json.writeEndArray();
        json.writeArrayFieldStart("decisions");
        for (Decision decision : run.decisions()) {
            json.writeStartObject();
            json.writeStringField("setting", decision.setting());
            json.writeStringField("value", decision.value());
            json.writeStringField("reason", decision.reason());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("stages");
        for (RunRecord.Stage stage : run.stages()) {
            writeStage(json, stage);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeStage(JsonGenerator json, RunRecord.Stage stage) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", stage.name());
        json.writeStringField("job_id", stage.jobId());
        json.writeNumberField("millis", stage.millis());
        writeMap(json, "counters", stage.counters());
        json.writeArrayFieldStart("tasks");
        for (RunRecord.Task task : stage.tasks()) {
            json.writeStartObject();
            json.writeStringField("type", word(task.type()));
            json.writeNumberField("index", task.index());
            json.writeNumberField("rows_in", task.rowsIn());
            json.writeNumberField("rows_out", task.rowsOut());
            json.writeNumberField("millis", task.millis());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeMap(JsonGenerator json, String name, Map<String, ?> entries) throws IOException {
        json.writeObjectFieldStart(name);
        for (Map.Entry<String, ?> entry : entries.entrySet()) {
            json.writeObjectField(entry.getKey(), entry.getValue());
        }
        json.writeEndObject();
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
