package io.millrace.history.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.core.PlanFacts;
import io.millrace.core.RunRecord;
import io.millrace.history.Finding;
import io.millrace.history.RunFacts;
import io.millrace.history.Shown;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The page of one run. It has no script and loads nothing, and its own policy forbids both. */
public final class RunPage {
    private static final String FRAME = """
            <!DOCTYPE html>
            <html lang="en"><head><meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            %s<style>
            %s</style></head><body>%s</body></html>
            """;

    private final RunRecord run;
    private final Html html = new Html();

    private RunPage(RunRecord run) {
        this.run = run;
    }

    /** {@code findings} are shown in their order. */
    public static String html(RunRecord run, List<Finding> findings) throws IOException {
        try (InputStream style = requireNonNull(RunPage.class.getResourceAsStream("page.css"))) {
            return FRAME.formatted(
                    new Html().element("title", run.name()),
                    new String(style.readAllBytes(), UTF_8),
                    new RunPage(run).body(findings));
        }
    }

    private Html body(List<Finding> findings) {
        header();
        if (!findings.isEmpty()) {
            advice(findings);
        }
        PlanFacts plan = run.plan();
        if (plan != null) {
            html.open("section")
                    .element("h2", "Plan")
                    .element("pre", plan.text())
                    .close();
            plan.histograms().stream()
                    .filter(histogram -> !histogram.keys().isEmpty())
                    .forEach(this::hotKeys);
        }
        for (int i = 0; i < run.stages().size(); i++) {
            StageSection.write(html, i + 1, run.stages().get(i));
        }
        if (!run.decisions().isEmpty()) {
            html.open("section").element("h2", "Decisions");
            html.table(
                    "decisions",
                    List.of("Setting", "Value", "Reason"),
                    run.decisions().stream()
                            .map(decision -> List.of(decision.setting(), decision.value(), decision.reason()))
                            .toList());
            html.close();
        }
        return html;
    }

    private void header() {
        String status = Shown.of(run.status());
        html.open("header")
                .open("h1")
                .element("bdi", run.name())
                .element("span", status, "class", "badge " + status)
                .close();
        Map<String, String> facts = RunFacts.of(run);
        facts.keySet().removeAll(Set.of("Status", "Error"));
        facts(html, facts);
        if (run.error() != null) {
            html.element("pre", run.error(), "class", "error");
        }
        html.close();
    }

    static void facts(Html html, Map<String, String> facts) {
        html.open("dl");
        facts.forEach((label, value) ->
                html.open("div").element("dt", label).element("dd", value).close());
        html.close();
    }

    private void advice(List<Finding> findings) {
        html.open("section").element("h2", "Advice");
        for (Finding finding : findings) {
            html.open("div", "class", "finding")
                    .element("div", Shown.duration(finding.millisLost()) + " lost", "class", "lost");
            html.open("div")
                    .open("h3")
                    .text(finding.title())
                    .element("small", "stage " + finding.stage())
                    .close();
            html.element("p", finding.evidence())
                    .element("p", finding.cure(), "class", "cure")
                    .close()
                    .close();
        }
        html.close();
    }

    private void hotKeys(PlanFacts.KeyHistogram histogram) {
        html.open("section").open("h2").text("Hot keys");
        html.element(
                        "small",
                        "stage " + histogram.stage() + ": of about " + Shown.count(histogram.rows(), "row")
                                + ", as a sample estimates them")
                .close();
        html.open("p", "class", "legend")
                .element("span", "left rows", "class", "map")
                .element("span", "right rows", "class", "reduce")
                .close();
        long most = Math.max(
                1,
                histogram.keys().stream()
                        .mapToLong(key -> key.leftRows() + key.rightRows())
                        .max()
                        .orElse(0));
        html.open("div", "class", "keys");
        for (PlanFacts.HotKey key : histogram.keys()) {
            long rows = key.leftRows() + key.rightRows();
            html.element("code", key.key(), "title", key.key());
            html.open("svg", "viewBox", "0 0 100 1", "preserveAspectRatio", "none");
            double left = 100.0 * key.leftRows() / most;
            html.bar("map", 0, 0, left, 1, Shown.count(key.leftRows(), "left row"));
            html.bar("reduce", left, 0, 100.0 * key.rightRows() / most, 1, Shown.count(key.rightRows(), "right row"))
                    .close();
            html.element("span", Shown.count(rows), "class", "number")
                    .element("span", Shown.percent(rows, histogram.rows()), "class", "number");
            html.element(
                    "span", key.reducers() > 1 ? "split over " + key.reducers() + " reducers" : "", "class", "quiet");
        }
        html.close().close();
    }
}
