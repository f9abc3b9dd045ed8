package io.millrace.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.history.RunJson;
import io.millrace.history.Shown;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;

/** The local file that a run's record, page or advised profile goes to. */
public final class ReportFile {
    private final File file;

    private ReportFile(File file) {
        this.file = file;
    }

    public static ReportFile check(String name, List<String> inputs) {
        return check("--report", name, inputs);
    }

    /** Refuses a file that cannot or must not be written, and changes nothing. */
    public static ReportFile check(String option, String name, List<String> inputs) {
        if (name.contains("://")) {
            throw refusal(option, name + " is a URI");
        }
        File file = new File(name);
        try {
            if (file.createNewFile()) {
                Files.delete(file.toPath());
            } else if (file.isDirectory() || !file.canWrite()) {
                throw refusal(option, name + (file.isDirectory() ? " is a folder" : " is read-only"));
            }
            for (String input : inputs) {
                if (file.getCanonicalFile().equals(new File(input).getCanonicalFile())) {
                    throw refusal(option, name + " is an input");
                }
            }
        } catch (IOException e) {
            throw refusal(option, "\"" + name + "\" cannot be created (" + e.getMessage() + ")");
        }
        return new ReportFile(file);
    }

    private static MillraceException refusal(String option, String problem) {
        return new MillraceException(
                ErrorCode.INVALID_OPTION,
                option + ": " + problem + ". Name a local file in a folder that you can write to.");
    }

    public void writeText(String text) throws IOException {
        try (OutputStream out = new FileOutputStream(file)) {
            out.write(text.getBytes(UTF_8));
        }
    }

    public void write(RunRecord run) {
        write(List.of(run), false);
    }

    /** Writes the records as an array, or else the last alone. */
    public void write(List<RunRecord> runs, boolean asArray) {
        RunRecord run = runs.get(runs.size() - 1);
        // Unlike a channel, this stream works in a thread that was interrupted, as a killed run's is.
        try (OutputStream out = new FileOutputStream(file)) {
            if (asArray) {
                RunJson.write(runs, out);
            } else {
                RunJson.write(run, out);
            }
        } catch (IOException e) {
            throw new MillraceException(
                    ErrorCode.IO_ERROR,
                    "The run's status is \"" + Shown.of(run.status()) + "\", but its report could not be written to "
                            + file + ": " + e.getMessage(),
                    e);
        }
    }
}
