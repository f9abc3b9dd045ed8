package io.millrace.jobs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ErrorCode;
import io.millrace.core.HadoopPaths;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.formats.mapreduce.Serialized;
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
    private static final String DRAFT_PREFIX = "_";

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
        return new TaskReports(plan.id(), HadoopPaths.fileSystem(folder, conf), folder);
    }

    /** The figures are the file's name, so that one listing fetches those of all tasks. */
    void succeeded(TaskSummary summary) throws IOException {
        RunRecord.Task task = summary.task();
        String name = Stream.of(
                        task.type(),
                        task.index(),
                        task.rowsIn(),
                        task.rowsOut(),
                        task.millis(),
                        summary.blockBytes(),
                        summary.reading().input(),
                        summary.reading().accepted(),
                        summary.reading().rejected(),
                        summary.rowsKept(),
                        summary.endMillis())
                .map(String::valueOf)
                .collect(Collectors.joining(SEPARATOR));
        if (summary.reading().stretches().isEmpty()) {
            fs.create(new Path(summaries, name)).close();
        } else {
            writeWhole(new Path(summaries, name), Serialized.toBytes(summary.reading()));
        }
    }

    void failed(String attempt, Throwable failure) {
        MillraceException error = MillraceException.from(failure);
        LocalStage local = LocalStage.find(stageId);
        if (local != null) {
            local.stop(error);
            return;
        }
        try {
            writeWhole(new Path(failures, attempt), (error.code() + "\n" + error.detail()).getBytes(UTF_8));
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
            TaskSummary.Reading reading = file.getLen() == 0
                    ? new TaskSummary.Reading(
                            Integer.parseInt(fields[6]),
                            Long.parseLong(fields[7]),
                            Long.parseLong(fields[8]),
                            List.of())
                    : Serialized.fromBytes(read(file), TaskSummary.Reading.class);
            tasks.add(new TaskSummary(
                    task, Long.parseLong(fields[5]), Long.parseLong(fields[9]), reading, Long.parseLong(fields[10])));
        }
        return List.copyOf(tasks);
    }

    /** The errors of failed attempts on a cluster, leaving out the attempts in {@code seen}, which it adds to. */
    public List<MillraceException> newFailures(Set<String> seen) throws IOException {
        List<MillraceException> errors = new ArrayList<>();
        for (FileStatus file : list(failures)) {
            if (seen.add(file.getPath().getName())) {
                String[] lines = new String(read(file), UTF_8).split("\n", 2);
                errors.add(new MillraceException(ErrorCode.valueOf(lines[0]), lines[1]));
            }
        }
        return errors;
    }

    /** Forgets what one job reported, before another runs the same stage. */
    public void clear() throws IOException {
        fs.delete(summaries, true);
        fs.delete(failures, true);
    }

    /** The rename keeps the driver from reading half a file. */
    private void writeWhole(Path file, byte[] content) throws IOException {
        Path draft = new Path(file.getParent(), DRAFT_PREFIX + file.getName());
        try (OutputStream out = fs.create(draft)) {
            out.write(content);
        }
        fs.rename(draft, file);
    }

    private byte[] read(FileStatus file) throws IOException {
        try (InputStream in = fs.open(file.getPath())) {
            return in.readAllBytes();
        }
    }

    private List<FileStatus> list(Path folder) throws IOException {
        return fs.exists(folder)
                ? List.of(fs.listStatus(folder, path -> !path.getName().startsWith(DRAFT_PREFIX)))
                : List.of();
    }
}
