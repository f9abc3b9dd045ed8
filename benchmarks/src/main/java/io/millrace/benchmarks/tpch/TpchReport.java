package io.millrace.benchmarks.tpch;

import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.race.Engine;
import io.millrace.benchmarks.race.Markdown;
import io.millrace.benchmarks.race.Medians;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The table of a TPC-H benchmark: each query's median seconds, and whether the results agree. */
record TpchReport(List<Integer> queries, Map<Engine, List<Run>> runs) {
    /** One process that ran all the queries. */
    record Run(Timing timing, TpchOutput output) {}

    boolean agrees() {
        return queries.stream().allMatch(this::agrees);
    }

    String render() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(Markdown.row(
                "Query", runs.keySet().stream().map(String::valueOf), Stream.of("Spark / Millrace"), "Results"));
        rows.add(row("Start-up", run -> run.output().seconds(0), ""));
        for (int query : queries) {
            rows.add(row("Q" + query, run -> run.output().seconds(query), verdict(agrees(query))));
        }
        rows.add(row("Whole process", run -> run.timing().seconds(), verdict(agrees())));
        rows.add(row("CPU seconds", run -> run.timing().cpuSeconds(), ""));
        rows.add(row("Peak memory, GiB", run -> run.timing().peakResidentBytes() / (double) (1L << 30), ""));
        return Markdown.table(rows);
    }

    private boolean agrees(int query) {
        List<TpchOutput> all =
                runs.values().stream().flatMap(List::stream).map(Run::output).toList();
        return all.stream().allMatch(output -> output.agrees(all.get(0), query));
    }

    private String verdict(boolean agrees) {
        return agrees ? (runs.size() > 1 ? "agree" : "not compared") : "DIFFER";
    }

    private List<String> row(String name, ToDoubleFunction<Run> measure, String verdict) {
        double ratio = verdict.equals("DIFFER")
                ? Double.NaN
                : median(Engine.SPARK, measure) / median(Engine.MILLRACE, measure);
        return Markdown.row(
                name,
                runs.keySet().stream().map(engine -> Markdown.number(2, median(engine, measure))),
                Stream.of(Markdown.number(2, ratio)),
                verdict);
    }

    private double median(Engine engine, ToDoubleFunction<Run> measure) {
        return Medians.of(runs.getOrDefault(engine, List.of()), measure);
    }
}
