package io.millrace.jobs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.jobs.stage.StagePlan;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Word from a stage's tasks to the driver, through files in the stage's folder. Hadoop's own task reports do not exist
 * under the local runner, need a history server on YARN, and turn an error into a stack trace.
 */
public final class TaskReports {
    private static final String SEPARATOR = "-";

    private final String stageId;
    private final FileSystem fs;
    private final Path summaries;
    private final Path failures;

    private TaskReports(String stageId, FileSystem fs, Path folder) {
        this.stageId = stageId;
        this.fs = fs;
        this.summaries = new Path(folder, "summaries");
        this.failures = new Path(folder, "failures");
    }

    public static TaskReports of(StagePlan plan, Configuration conf) throws IOException {
        Path folder = new Path(plan.folder());
        return new TaskReports(plan.id(), folder.getFileSystem(conf), folder);
    }

    /** The figures are the name of an empty file, so that one listing fetches those of all tasks. */
    void succeeded(TaskSummary summary) throws IOException {
        RunRecord.Task task = summary.task();
        String name = Stream.of(
                        task.type(), task.index(), task.rowsIn(), task.rowsOut(), task.millis(), summary.blockBytes())
                .map(String::valueOf)
                .collect(Collectors.joining(SEPARATOR));
        fs.create(new Path(summaries, name)).close();
    }

    void failed(String attempt, Throwable failure) {
        MillraceException error = MillraceException.from(failure);
        LocalStage local = LocalStage.find(stageId);
        if (local != null) {
            local.stop(error);
            return;
        }
        // The rename keeps the driver from reading half a message.
        Path draft = new Path(failures, "_" + attempt);
        try {
            try (OutputStream out = fs.create(draft)) {
                out.write((error.code() + "\n" + error.detail()).getBytes(UTF_8));
            }
            fs.rename(draft, new Path(failures, attempt));
        } catch (IOException unreported) {
            failure.addSuppressed(unreported);
        }
    }

    /** One summary for each task that finished: maps, then reducers, each in order. */
    public List<TaskSummary> summaries() throws IOException {
        Set<TaskSummary> tasks = new TreeSet<>(
                Comparator.comparing((TaskSummary summary) -> summary.task().type())
                        .thenComparingInt(summary -> summary.task().index()));
        for (FileStatus file : list(summaries)) {
            String[] fields = file.getPath().getName().split(SEPARATOR, -1);
            RunRecord.Task task = new RunRecord.Task(
                    RunRecord.Phase.valueOf(fields[0]),
                    Integer.parseInt(fields[1]),
                    Long.parseLong(fields[2]),
                    Long.parseLong(fields[3]),
                    Long.parseLong(fields[4]));
            tasks.add(new TaskSummary(task, Long.parseLong(fields[5])));
        }
        return List.copyOf(tasks);
    }

    /** The errors of failed attempts on a cluster, leaving out the attempts in {@code seen}, which it adds to. */
    public List<MillraceException> newFailures(Set<String> seen) throws IOException {
        List<MillraceException> errors = new ArrayList<>();
        for (FileStatus file : list(failures)) {
            String attempt = file.getPath().getName();
            if (!attempt.startsWith("_") && seen.add(attempt)) {
                try (InputStream in = fs.open(file.getPath())) {
                    String[] lines = new String(in.readAllBytes(), UTF_8).split("\n", 2);
                    errors.add(new MillraceException(ErrorCode.valueOf(lines[0]), lines[1]));
                }
            }
        }
        return errors;
    }

    private List<FileStatus> list(Path folder) throws IOException {
        return fs.exists(folder) ? List.of(fs.listStatus(folder)) : List.of();
    }
}
