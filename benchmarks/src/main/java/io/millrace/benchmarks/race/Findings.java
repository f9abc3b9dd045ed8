package io.millrace.benchmarks.race;

import java.util.List;
import java.util.stream.Collectors;

/** The tables to print, and the comparisons that decide the exit status. */
public record Findings(String tables, List<Comparison> comparisons) {
    /** Of a benchmark that throws when a result is wrong. */
    public static Findings checked(String tables) {
        return new Findings(tables, List.of());
    }

    public static Findings of(List<Findings> parts) {
        return new Findings(
                parts.stream().map(Findings::tables).collect(Collectors.joining("\n")),
                parts.stream().flatMap(part -> part.comparisons.stream()).toList());
    }
}
