package io.millrace.benchmarks.unchanged;

import io.millrace.benchmarks.race.Comparison;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Markdown;
import io.millrace.benchmarks.race.MarkdownReport;
import io.millrace.benchmarks.race.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lays out as Markdown what each size of the sort buffer cost. */
record BufferReport(List<Contender> points, List<Comparison> comparisons) {
    /** The time at each point. */
    String times() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(Markdown.row("Seconds, one run", titles(), Stream.of(), "Best"));
        for (Comparison comparison : comparisons) {
            rows.add(Markdown.row(comparison.workload(), seconds(comparison), Stream.of(), best(comparison)));
        }
        return Markdown.table(rows);
    }

    /** The time at each point, and that of {@code auto} against the best of them. */
    String againstAuto() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(Markdown.row("Seconds", titles(), Stream.of("Best", "auto", "auto ÷ best"), "Results"));
        for (Comparison comparison : comparisons) {
            double ratio = comparison
                    .fastest(points)
                    .map(best -> comparison.ratio(Contender.MILLRACE, best, Outcome::medianSeconds))
                    .orElse(Double.NaN);
            rows.add(Markdown.row(
                    comparison.workload(),
                    seconds(comparison),
                    Stream.of(
                            best(comparison),
                            MarkdownReport.seconds(comparison, Contender.MILLRACE),
                            Markdown.number(2, ratio)),
                    MarkdownReport.verdict(comparison)));
        }
        return Markdown.table(rows);
    }

    private Stream<String> titles() {
        return points.stream().map(Contender::toString);
    }

    private Stream<String> seconds(Comparison comparison) {
        return points.stream().map(point -> MarkdownReport.seconds(comparison, point));
    }

    private String best(Comparison comparison) {
        return comparison
                .fastest(points)
                .map(best -> best.bufferMegabytes().orElseThrow() + " MB")
                .orElse("");
    }
}
