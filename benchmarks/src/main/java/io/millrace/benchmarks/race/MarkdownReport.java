package io.millrace.benchmarks.race;

import static io.millrace.benchmarks.race.Markdown.number;
import static io.millrace.benchmarks.race.Markdown.row;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** Lays comparisons out as Markdown tables: time, then memory and output, then the balance of skewed joins. */
public record MarkdownReport(List<Contender> contenders, List<Comparison> comparisons) {
    private record Ratio(Contender over, Contender under) {}

    private static final List<Ratio> RATIOS = Stream.concat(
                    Stream.of(Door.values())
                            .map(door -> new Ratio(Contender.SPARK.through(door), Contender.MILLRACE.through(door))),
                    Stream.of(
                            new Ratio(Contender.SPARK_WARM, Contender.MILLRACE),
                            new Ratio(Contender.MILLRACE, Contender.DUCKDB),
                            new Ratio(Contender.HADOOP, Contender.MILLRACE)))
            .toList();
    private static final double MEBIBYTE = 1 << 20;

    public String render() {
        return Stream.of(times(), sizes(), balances())
                .filter(rows -> rows.size() > 1)
                .map(Markdown::table)
                .collect(Collectors.joining("\n"));
    }

    private List<List<String>> times() {
        List<Ratio> ratios = RATIOS.stream()
                .filter(ratio -> contenders.contains(ratio.over()) && contenders.contains(ratio.under()))
                .toList();
        List<List<String>> rows = new ArrayList<>();
        rows.add(row(
                "Seconds",
                contenders.stream().map(Contender::toString),
                ratios.stream().map(ratio -> ratio.over() + " ÷ " + ratio.under()),
                "Results"));
        for (Comparison comparison : comparisons) {
            rows.add(row(
                    comparison.workload(),
                    contenders.stream().map(contender -> seconds(comparison, contender)),
                    ratios.stream().map(ratio -> number(2, timeRatio(comparison, ratio))),
                    verdict(comparison)));
        }
        if (!ratios.isEmpty()) {
            // One missing ratio leaves the mean blank, so that a failure cannot improve it.
            rows.add(row(
                    "Geometric mean",
                    contenders.stream().map(contender -> ""),
                    ratios.stream()
                            .map(ratio -> number(
                                    2,
                                    StatUtils.geometricMean(comparisons.stream()
                                            .mapToDouble(comparison -> timeRatio(comparison, ratio))
                                            .toArray()))),
                    ""));
        }
        return rows;
    }

    public static String seconds(Comparison comparison, Contender contender) {
        return comparison.failed().contains(contender)
                ? "failed"
                : number(contender.door() == Door.SERVER ? 3 : 2, comparison.figure(contender, Outcome::medianSeconds));
    }

    private static double timeRatio(Comparison comparison, Ratio ratio) {
        return comparison.ratio(ratio.over(), ratio.under(), Outcome::medianSeconds);
    }

    public static String verdict(Comparison comparison) {
        if (!comparison.agrees()) {
            return "DIFFER";
        }
        return comparison.outcomes().values().stream()
                .findFirst()
                .map(outcome -> String.format(
                        Locale.ROOT,
                        "%,d rows, %s",
                        outcome.fingerprint().rows(),
                        comparison.outcomes().size() > 1 ? "agree" : "not compared"))
                .orElse("");
    }

    private List<List<String>> sizes() {
        List<Contender> best = contenders.stream()
                .filter(contender -> contender.mode() == Contender.Mode.BEST)
                // Behind the other doors, no one process does the work of one run.
                .filter(contender -> contender.door() == Door.SCRIPT || contender.door() == Door.JAVA)
                .toList();
        if (best.isEmpty()) {
            return List.of();
        }
        Contender peer = contenders.contains(Contender.HADOOP) ? Contender.HADOOP : Contender.SPARK;
        List<List<String>> rows = new ArrayList<>();
        rows.add(row(
                "MiB",
                best.stream().map(contender -> contender + " peak memory"),
                best.stream().map(contender -> contender + " output"),
                "Output, Millrace ÷ " + peer));
        for (Comparison comparison : comparisons) {
            rows.add(row(
                    comparison.workload(),
                    best.stream()
                            .map(contender ->
                                    number(0, comparison.figure(contender, Outcome::peakResidentBytes) / MEBIBYTE)),
                    best.stream()
                            .map(contender -> number(1, comparison.figure(contender, Outcome::outputBytes) / MEBIBYTE)),
                    number(2, comparison.ratio(Contender.MILLRACE, peer, Outcome::outputBytes))));
        }
        return rows;
    }

    private List<List<String>> balances() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Skewed join", "Run", "Strategy", "Hot keys split", "Reducers", "Load, max ÷ mean"));
        for (Comparison comparison : comparisons) {
            comparison
                    .outcomes()
                    .forEach((contender, outcome) -> outcome.balance()
                            .ifPresent(balance -> rows.add(List.of(
                                    comparison.workload(),
                                    contender.toString(),
                                    balance.strategy(),
                                    Integer.toString(balance.splitKeys()),
                                    Long.toString(balance.reducerLoads().getCount()),
                                    number(2, balance.maxOverMean())))));
        }
        return rows;
    }
}
