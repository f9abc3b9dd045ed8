package io.millrace.history.page;

import io.millrace.core.Attempt;
import io.millrace.core.Metric;
import io.millrace.core.RunRecord;
import io.millrace.core.SpeculativeCopy;
import io.millrace.history.RunFacts;
import io.millrace.history.Shown;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Objects;

/** One job on the page: its timeline, its reducers' loads, its spills, and the attempts worth a look. */
final class StageSection {
    private static final int MOST_ROWS = 20;

    private final Html html;
    private final RunRecord.Stage stage;

    private StageSection(Html html, RunRecord.Stage stage) {
        this.html = html;
        this.stage = stage;
    }

    static void write(Html html, int number, RunRecord.Stage stage) {
        html.open("section")
                .open("h2")
                .text("Stage " + number)
                .element("small", stage.name())
                .close();
        RunPage.facts(html, RunFacts.of(stage));
        new StageSection(html, stage).write();
        html.close();
    }

    private void write() {
        if (stage.attempts().isEmpty()) {
            String why = stage.jobId().startsWith("job_")
                    ? "the times of this job's attempts are not known"
                    : "the stage ran in the driver, without a job";
            html.element("p", "There is no timeline: " + why + ".", "class", "quiet");
        } else {
            Timeline.write(html, stage);
        }
        html.open("div", "class", "charts");
        loads();
        spills();
        html.close();
        attempts();
        details(
                "Counters",
                stage.counters().entrySet().stream()
                        .map(counter -> List.of(counter.getKey(), Shown.count(counter.getValue())))
                        .toList());
        if (stage.setup() != null) {
            details(
                    "Settings",
                    stage.setup().settings().entrySet().stream()
                            .map(setting -> List.of(setting.getKey(), setting.getValue()))
                            .toList());
        }
    }

    private void loads() {
        boolean reduces = stage.tasks().stream().anyMatch(task -> task.type() == RunRecord.Phase.REDUCE);
        List<BarChart.Bar> bars = stage.tasks().stream()
                .filter(task -> !reduces || task.type() == RunRecord.Phase.REDUCE)
                .map(task -> new BarChart.Bar(task.type(), task.index(), task.rowsIn()))
                .toList();
        if (!bars.isEmpty()) {
            LongSummaryStatistics rows =
                    bars.stream().mapToLong(BarChart.Bar::value).summaryStatistics();
            String balance = rows.getSum() == 0
                    ? "no rows"
                    : String.format(
                            Locale.ROOT, "rows in; the busiest has %.2f× the mean", rows.getMax() / rows.getAverage());
            html.open("div")
                    .open("h3")
                    .text(reduces ? "Reducer loads" : "Map loads")
                    .element("small", balance)
                    .close();
            BarChart.write(html, bars, "row");
            html.close();
        }
    }

    /** Every map writes its output once, so only what a task wrote beyond that counts. */
    private void spills() {
        List<BarChart.Bar> bars = stage.attempts().stream()
                .filter(attempt -> attempt.status() == RunRecord.Status.SUCCEEDED)
                .map(attempt -> new BarChart.Bar(attempt.type(), attempt.task(), extraSpills(attempt)))
                .toList();
        if (bars.isEmpty()) {
            return;
        }
        long spillers = bars.stream().filter(bar -> bar.value() > 0).count();
        html.open("div").open("h3").text("Spills");
        if (spillers == 0) {
            html.close().element("p", "No task wrote a record to disk more than once.", "class", "quiet");
        } else {
            html.element(
                            "small",
                            "records written to disk again, by " + Shown.count(spillers) + " of "
                                    + Shown.count(bars.size(), "task"))
                    .close();
            BarChart.write(html, bars, "record");
        }
        html.close();
    }

    private static long extraSpills(Attempt attempt) {
        return attempt.recordsSpilledAgain() + attempt.counter(Metric.SPILLED_ROWS.name());
    }

    private void attempts() {
        List<String> headings = List.of("Attempt", "Outcome", "Took", "Host", "Note");
        firstOf(
                "Failures",
                headings,
                stage.attempts().stream()
                        .filter(attempt -> attempt.status() == RunRecord.Status.FAILED)
                        .sorted(Comparator.comparingLong(Attempt::startMillis))
                        .map(StageSection::row)
                        .toList());
        firstOf(
                "Copies",
                List.of("Task", "Outcome", "Reason"),
                SpeculativeCopy.among(stage.attempts()).stream()
                        .map(copy ->
                                List.of(Shown.of(copy.type()) + " " + copy.task(), RunFacts.outcome(copy), copy.why()))
                        .toList());
        firstOf(
                "Slowest attempts",
                headings,
                stage.attempts().stream()
                        .sorted(Comparator.comparingLong(Attempt::millis).reversed())
                        .map(StageSection::row)
                        .toList());
    }

    private static List<String> row(Attempt attempt) {
        return List.of(
                Timeline.name(attempt),
                Shown.of(attempt.status()),
                Shown.duration(attempt.millis()),
                attempt.host(),
                Objects.requireNonNullElse(attempt.note(), ""));
    }

    private void firstOf(String heading, List<String> columns, List<List<String>> rows) {
        if (!rows.isEmpty()) {
            String part = rows.size() > MOST_ROWS ? " (" + MOST_ROWS + " of " + Shown.count(rows.size()) + ")" : "";
            html.open("details").element("summary", heading + part);
            html.table("attempts", columns, rows.subList(0, Math.min(rows.size(), MOST_ROWS)))
                    .close();
        }
    }

    private void details(String heading, List<List<String>> rows) {
        if (!rows.isEmpty()) {
            html.open("details")
                    .element("summary", heading)
                    .table("pairs", List.of("Name", "Value"), rows)
                    .close();
        }
    }
}
