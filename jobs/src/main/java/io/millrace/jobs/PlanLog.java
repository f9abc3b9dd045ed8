package io.millrace.jobs;

import io.millrace.core.HadoopPaths;
import io.millrace.core.PlanFacts;
import io.millrace.core.RunRecord;
import io.millrace.formats.Scan;
import io.millrace.jobs.internal.TaskSummary;
import io.millrace.jobs.lower.Stage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Gathers what a run's stages were, and what they asked of their tables. Threads may share it. */
final class PlanLog {
    private final Map<Integer, String> textOfStage = new TreeMap<>();
    private final List<PlanFacts.TableUse> tables = new ArrayList<>();
    private final List<PlanFacts.KeyHistogram> histograms = new ArrayList<>();

    synchronized void started(Stage stage) {
        textOfStage.put(stage.number(), Explainer.describe(stage));
        PlanFacts.KeyHistogram keys = stage.keys();
        if (keys != null) {
            histograms.add(new PlanFacts.KeyHistogram(stage.number(), keys.rows(), keys.keys()));
        }
    }

    synchronized void finished(Stage stage, List<TaskSummary> tasks) {
        stage.scans().forEach((input, use) -> {
            List<TaskSummary> maps = tasks.stream()
                    .filter(summary -> summary.task().type() == RunRecord.Phase.MAP
                            && summary.reading().input() == input)
                    .toList();
            Scan scan = use.scan();
            long read = scan.isCertain()
                    ? scan.rows()
                    : maps.stream().mapToLong(map -> map.task().rowsIn()).sum();
            long kept = use.isFiltered()
                    ? maps.stream().mapToLong(TaskSummary::rowsKept).sum()
                    : read;
            List<String> partitions =
                    use.table().schema().select(use.table().partitionColumns()).names();
            tables.add(new PlanFacts.TableUse(
                    use.table().name(), scan.storedBytes(), read, kept, partitions, use.columns()));
        });
    }

    /** {@code scrub} takes secrets out of text. */
    synchronized PlanFacts facts(Configuration conf, UnaryOperator<String> scrub) {
        return new PlanFacts(
                scrub.apply(String.join("", textOfStage.values())),
                tables.stream()
                        .map(use -> new PlanFacts.TableUse(
                                scrub.apply(qualified(use.table(), conf)),
                                use.bytesRead(),
                                use.rowsRead(),
                                use.rowsKept(),
                                use.partitionColumns(),
                                use.columns()))
                        .toList(),
                histograms);
    }

    /** One table has one name in the history, however its paths were written and wherever the run started. */
    private static String qualified(String paths, Configuration conf) {
        StringJoiner all = new StringJoiner(", ");
        try {
            for (String given : paths.split(", ", -1)) {
                Path path = new Path(given);
                all.add(HadoopPaths.fileSystem(path, conf).makeQualified(path).toString());
            }
            return all.toString();
        } catch (IOException | IllegalArgumentException notPaths) {
            return paths;
        }
    }
}
