package io.millrace.benchmarks.race;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tables in Markdown. The first row has the headings, and NaN is an empty cell. */
public final class Markdown {
    private Markdown() {}

    public static List<String> row(String first, Stream<String> left, Stream<String> right, String last) {
        return Stream.of(Stream.of(first), left, right, Stream.of(last))
                .flatMap(cells -> cells)
                .toList();
    }

    public static String number(int decimals, double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%." + decimals + "f", value);
    }

    public static String table(List<List<String>> rows) {
        List<String> lines = rows.stream()
                .map(cells -> "| " + String.join(" | ", cells) + " |\n")
                .collect(Collectors.toCollection(ArrayList::new));
        lines.add(1, "|---" + "|---:".repeat(rows.get(0).size() - 1) + "|\n");
        return String.join("", lines);
    }
}
