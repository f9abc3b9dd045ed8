package io.millrace.history.advice;

import io.millrace.core.Decision;
import io.millrace.core.JobSetup;
import io.millrace.core.PlanFacts;
import io.millrace.core.RunRecord;
import io.millrace.history.Finding;
import io.millrace.history.Shown;
import io.millrace.history.advice.Diagnosis.Change;
import io.millrace.tuning.ProfileKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One job of a run as the rules see it, and what they have found. */
final class Examined {
    private static final long LEAST_MILLIS_LOST = 250;
    private static final double LEAST_SHARE_LOST = 0.03;

    final RunRecord run;
    final RunRecord.Stage stage;
    final JobSetup setup;
    final Side maps;
    final Side reducers;
    private final int number;
    private final List<Diagnosis> found = new ArrayList<>();

    Examined(RunRecord run, int number) {
        this.run = run;
        this.number = number;
        this.stage = run.stages().get(number - 1);
        this.setup = Objects.requireNonNullElse(stage.setup(), new JobSetup(0, 0, Map.of(), null));
        this.maps = Side.of(stage, RunRecord.Phase.MAP, 0);
        this.reducers = Side.of(stage, RunRecord.Phase.REDUCE, maps.endMillis());
    }

    List<Diagnosis> found() {
        return found;
    }

    List<Side> sides() {
        return Stream.of(maps, reducers).filter(side -> side.count() > 0).toList();
    }

    boolean has(Fault fault) {
        return found.stream().anyMatch(diagnosis -> diagnosis.fault() == fault);
    }

    /** Notes a finding, unless it costs too little to act on. */
    void report(Fault fault, long millisLost, String evidence, String cure, List<Change> changes) {
        if (millisLost >= Math.max(LEAST_MILLIS_LOST, LEAST_SHARE_LOST * stage.millis())) {
            reportAnyway(fault, millisLost, evidence, cure, changes);
        }
    }

    void reportAnyway(Fault fault, long millisLost, String evidence, String cure, List<Change> changes) {
        StringBuilder text = new StringBuilder(cure);
        if (!changes.isEmpty()) {
            text.append(changes.stream()
                    .map(change -> change.key().path() + " = " + change.value())
                    .collect(Collectors.joining(", ", " In a profile: ", ".")));
        }
        List<String> outranking =
                changes.stream().map(Change::hadoopKey).filter(this::isPinned).toList();
        if (!outranking.isEmpty()) {
            text.append(" First remove " + String.join(" and ", outranking)
                    + " from the command line, the job's code or the site's final keys, which outrank a profile.");
        }
        long lost = Math.min(millisLost, stage.millis());
        found.add(new Diagnosis(fault, new Finding(fault.title(), number, lost, evidence, text.toString()), changes));
    }

    /** A profile applies to all jobs of a run, so what suits only this one is left to the user if there are others. */
    List<Change> ifOnlyJob(List<Change> changes) {
        return run.stages().size() == 1 ? changes : List.of();
    }

    boolean isPinned(String key) {
        return !isTemplate() && setup.pinned().contains(key);
    }

    boolean isTemplate() {
        return run.plan() != null;
    }

    boolean isLocal() {
        return stage.jobId().startsWith("job_local") || stage.jobId().equals(RunRecord.Stage.DRIVER);
    }

    boolean hasContainers() {
        return !isLocal() && !stage.ranInMaster();
    }

    String setting(String key) {
        return setup.settings().getOrDefault(key, "");
    }

    /** The reason that the run gave for a setting of this job, or an empty text. */
    String reasonFor(String key) {
        return run.decisions().stream()
                .filter(decision -> decision.setting().equals("stage-" + number + "." + key))
                .map(Decision::reason)
                .findFirst()
                .orElse("");
    }

    /** The keys of this job's hottest join values, the hottest first. */
    List<String> hotKeys() {
        return Optional.ofNullable(run.plan()).stream()
                .flatMap(plan -> plan.histograms().stream())
                .filter(histogram -> histogram.stage() == number)
                .flatMap(histogram -> histogram.keys().stream())
                .map(PlanFacts.HotKey::key)
                .toList();
    }

    long localSlots(Side side) {
        return setup.number("mapreduce.local." + Shown.of(side.phase()) + ".tasks.maximum", 1);
    }

    /** What one task could count on. */
    long heapMegabytes(Side side) {
        return isLocal()
                ? setup.number(JobSetup.LOCAL_HEAP_MB, 512) / localSlots(side)
                : setup.heapMegabytes(side.phase());
    }

    /** Empty if the job has a heap of its own, which would not follow its container. */
    List<Change> container(Side side, long megabytes) {
        String options = setup.optionsKey(side.phase());
        if (isLocal() || (isPinned(options) && setting(options).contains("-Xmx"))) {
            return List.of();
        }
        return List.of(Change.megabytes(
                side.isMaps() ? ProfileKey.MAP_MEMORY : ProfileKey.REDUCE_MEMORY,
                Math.min(megabytes, largestContainerMegabytes()),
                JobSetup.containerKey(side.phase())));
    }

    long largestContainerMegabytes() {
        return setup.number("yarn.scheduler.maximum-allocation-mb", 8192);
    }

    /** As far as the record tells; the number of files is 0 if it does not. */
    JobSetup.InputFiles input() {
        if (setup.input() != null) {
            return setup.input();
        }
        PlanFacts plan = run.plan();
        if (plan != null && number == 1 && plan.tables().size() == 1) {
            PlanFacts.TableUse table = plan.tables().get(0);
            boolean oneFile = table.table().endsWith(".gz") && !table.table().contains("*");
            return new JobSetup.InputFiles(
                    oneFile ? 1 : 0, table.bytesRead(), table.table(), oneFile ? table.bytesRead() : 0, true);
        }
        if (plan != null && run.stages().size() == 1) {
            long planned = plan.tables().stream()
                    .mapToLong(PlanFacts.TableUse::bytesRead)
                    .sum();
            return new JobSetup.InputFiles(0, planned, "", 0, true);
        }
        long files = setup.number("mapreduce.input.fileinputformat.numinputfiles", 0);
        String paths = setting("mapreduce.input.fileinputformat.inputdir");
        long bytes = Math.max(stage.counter("BYTES_READ"), stage.counter("HDFS_BYTES_READ"));
        return new JobSetup.InputFiles(files, bytes, paths, maps.max(map -> map.counter("BYTES_READ")), true);
    }
}
