package io.millrace.jobs;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Values;
import io.millrace.core.ErrorCode;
import io.millrace.core.HadoopPaths;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.formats.ReadLog;
import io.millrace.jobs.internal.BadRecordLimit;
import io.millrace.jobs.internal.TaskReadLog;
import io.millrace.jobs.internal.TaskSummary;
import io.millrace.jobs.lower.Stage;
import io.millrace.jobs.stage.BlockFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What the driver checks of its maps' reading before anything is published: their bounds, and their malformed records. */
final class ReadChecks {
    private record Rejects(long bad, long good, List<Path> files) {}

    private final Configuration conf;
    private final BadRecordLimit limit;

    private final List<Rejects> rejectsOfInput = new ArrayList<>();

    ReadChecks(Configuration conf) {
        this.conf = conf;
        this.limit = BadRecordLimit.of(conf);
    }

    synchronized void stageFinished(Stage stage, List<TaskSummary> tasks) throws IOException {
        checkBounds(stage, tasks);
        for (int input = 0; input < stage.sources().size(); input++) {
            List<Path> files = new ArrayList<>();
            long bad = 0;
            long good = 0;
            for (TaskSummary map : tasks) {
                if (map.task().type() == RunRecord.Phase.MAP && map.reading().input() == input) {
                    bad += map.reading().rejected();
                    good += map.reading().accepted();
                    if (map.reading().rejected() > 0) {
                        files.add(
                                TaskReadLog.rejectsFile(stage.plan(), map.task().index()));
                    }
                }
            }
            if (bad > 0) {
                rejectsOfInput.add(new Rejects(bad, good, files));
            }
        }
        checkLimit();
    }

    /** It can tell nothing until every map has finished. */
    static void checkBounds(Stage stage, List<TaskSummary> tasks) {
        List<TaskSummary> maps = tasks.stream()
                .filter(summary -> summary.task().type() == RunRecord.Phase.MAP)
                .toList();
        if (maps.size() == stage.splits().size()) {
            Map<Integer, List<TaskSummary.Stretch>> stretchesOfInput = new HashMap<>();
            for (TaskSummary map : maps) {
                stretchesOfInput
                        .computeIfAbsent(map.reading().input(), unused -> new ArrayList<>())
                        .addAll(map.reading().stretches());
            }
            stretchesOfInput.values().forEach(ReadChecks::checkChain);
        }
    }

    long rejected() {
        return rejectsOfInput.stream().mapToLong(Rejects::bad).sum();
    }

    /** A count limits all inputs together, and a share each input by itself. */
    private void checkLimit() throws IOException {
        for (Rejects rejects : rejectsOfInput) {
            if (rejected() > limit.count() || !limit.allows(rejects.bad(), rejects.good())) {
                String howMany = rejected() > limit.count()
                        ? Long.toString(rejected())
                        : rejects.bad() + " of " + (rejects.bad() + rejects.good());
                throw limit.exceededBy(firstRecord(rejects.files().get(0)), howMany);
            }
        }
    }

    /** Pushes every rejected record into the sink, and finishes it. */
    void writeRejects(BatchSink sink) throws IOException {
        for (Rejects rejects : rejectsOfInput) {
            for (Path file : rejects.files()) {
                try (BatchReader reader = open(file)) {
                    reader.drainTo(sink);
                }
            }
        }
        sink.finish();
    }

    /** A file's first split starts at its first record for certain, so stretches that chain all started right. */
    private static void checkChain(List<TaskSummary.Stretch> stretches) {
        stretches.sort(Comparator.comparing(TaskSummary.Stretch::file)
                .thenComparingLong(TaskSummary.Stretch::from)
                .thenComparingLong(TaskSummary.Stretch::to));
        for (int i = 1; i < stretches.size(); i++) {
            TaskSummary.Stretch before = stretches.get(i - 1);
            TaskSummary.Stretch after = stretches.get(i);
            if (before.file().equals(after.file()) && before.to() != after.from()) {
                throw new MillraceException(
                        ErrorCode.SPLIT_MISGUESSED,
                        "A split of " + after.file() + " did not start where the one before it ended.");
            }
        }
    }

    private ReadLog.BadRecord firstRecord(Path file) throws IOException {
        try (BatchReader reader = open(file)) {
            List<@Nullable Object> row = Values.rows(TaskReadLog.REJECTS.types(), requireNonNull(reader.next()))
                    .get(0);
            return new ReadLog.BadRecord(
                    String.valueOf(row.get(0)),
                    (Long) requireNonNull(row.get(1)),
                    String.valueOf(row.get(2)),
                    String.valueOf(row.get(3)));
        }
    }

    private BatchReader open(Path file) throws IOException {
        return new BlockFile(
                        file.toUri(),
                        HadoopPaths.fileSystem(file, conf).getFileStatus(file).getLen())
                .open(conf);
    }
}
