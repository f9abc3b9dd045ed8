package io.millrace.history;

import io.millrace.core.Attempt;
import io.millrace.core.CopyNote;
import io.millrace.core.Decision;
import io.millrace.core.JobSetup;
import io.millrace.core.Metric;
import io.millrace.core.PlanFacts;
import io.millrace.core.RunRecord;
import io.millrace.tuning.sort.SortCounter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.FileSystemCounter;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;

/** Takes data values out of a record. Free text that may quote one is dropped whole, since no pattern finds them all. */
final class WithoutValues {
    private static final String WITHHELD = "(not kept)";
    private static final Pattern ERROR_CODE = Pattern.compile("[A-Z_]+(?=: )");
    private static final Pattern PARTITION_VALUE = Pattern.compile("=[^/]*");

    /** Reasons for Hadoop's keys speak of sizes and classes only. */
    private static final Pattern HADOOP_KEY = Pattern.compile("(stage-\\d+\\.)?(mapreduce|mapred|yarn|dfs|io|fs)\\..*");

    /** A program may name its own counters after its data. */
    private static final Set<String> KNOWN_COUNTERS = Stream.<Enum<?>[]>of(
                    TaskCounter.values(),
                    JobCounter.values(),
                    FileInputFormatCounter.values(),
                    FileOutputFormatCounter.values(),
                    Metric.values(),
                    SortCounter.values())
            .flatMap(Arrays::stream)
            .map(Enum::name)
            .collect(Collectors.toSet());

    private WithoutValues() {}

    static RunRecord of(RunRecord run) {
        return new RunRecord(
                run.id(),
                run.name(),
                run.status(),
                run.started(),
                run.millis(),
                run.tags(),
                run.output() == null ? null : path(run.output()),
                run.rowsWritten(),
                run.rowsRejected(),
                run.partitionsWritten().stream().map(WithoutValues::path).toList(),
                run.decisions().stream().map(WithoutValues::decision).toList(),
                run.stages().stream().map(WithoutValues::stage).toList(),
                run.error() == null ? null : error(run.error()),
                run.user(),
                run.plan() == null ? null : plan(run.plan()));
    }

    private static String path(String path) {
        return PARTITION_VALUE.matcher(path).replaceAll("=*");
    }

    private static String error(String message) {
        Matcher code = ERROR_CODE.matcher(message);
        return code.lookingAt() ? code.group() + ": " + WITHHELD : WITHHELD;
    }

    private static Decision decision(Decision decision) {
        return HADOOP_KEY.matcher(decision.setting()).matches()
                ? decision
                : new Decision(decision.setting(), decision.value(), WITHHELD);
    }

    private static RunRecord.Stage stage(RunRecord.Stage stage) {
        return new RunRecord.Stage(
                stage.name(),
                stage.jobId(),
                stage.millis(),
                counters(stage.counters()),
                stage.tasks(),
                stage.attempts().stream().map(WithoutValues::attempt).toList(),
                stage.setup() == null ? null : setup(stage.setup()));
    }

    private static Attempt attempt(Attempt a) {
        return new Attempt(
                a.type(),
                a.task(),
                a.number(),
                a.status(),
                a.copy(),
                a.host(),
                a.startMillis(),
                a.fetchedMillis(),
                a.mergedMillis(),
                a.endMillis(),
                counters(a.counters()),
                a.note() == null ? null : note(a.note()));
    }

    /** The reason for a copy speaks of progress and hosts only. */
    private static String note(String diagnostics) {
        return Stream.concat(
                        Stream.of(WITHHELD), CopyNote.in(diagnostics).stream().map(CopyNote::line))
                .collect(Collectors.joining("\n"));
    }

    private static Map<String, Long> counters(Map<String, Long> all) {
        Map<String, Long> known = new HashMap<>(all);
        known.keySet()
                .removeIf(name -> !KNOWN_COUNTERS.contains(name)
                        && Arrays.stream(FileSystemCounter.values())
                                .noneMatch(counter -> name.endsWith("_" + counter.name())));
        return known;
    }

    private static JobSetup setup(JobSetup setup) {
        Map<String, String> settings = new HashMap<>(setup.settings());
        // A constant with few possible values could be worked out from its digest.
        settings.remove(JobSetup.STAGE_SIGNATURE);
        settings.replaceAll((key, value) -> path(value));
        JobSetup.InputFiles input = setup.input();
        return new JobSetup(
                setup.submittedMillis(),
                setup.launchedMillis(),
                settings,
                input == null
                        ? null
                        : new JobSetup.InputFiles(
                                input.files(),
                                input.bytes(),
                                path(input.largestFile()),
                                input.largestFileBytes(),
                                input.complete()),
                setup.pinned());
    }

    private static PlanFacts plan(PlanFacts plan) {
        return new PlanFacts(
                WITHHELD,
                plan.tables().stream()
                        .map(use -> new PlanFacts.TableUse(
                                path(use.table()),
                                use.bytesRead(),
                                use.rowsRead(),
                                use.rowsKept(),
                                use.partitionColumns(),
                                use.columns()))
                        .toList(),
                plan.histograms().stream().map(WithoutValues::histogram).toList());
    }

    private static PlanFacts.KeyHistogram histogram(PlanFacts.KeyHistogram histogram) {
        List<PlanFacts.HotKey> ranked = new ArrayList<>();
        for (PlanFacts.HotKey key : histogram.keys()) {
            ranked.add(
                    new PlanFacts.HotKey("#" + (ranked.size() + 1), key.leftRows(), key.rightRows(), key.reducers()));
        }
        return new PlanFacts.KeyHistogram(histogram.stage(), histogram.rows(), ranked);
    }
}
