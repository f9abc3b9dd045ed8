package io.millrace.benchmarks.tpch;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** What an engine printed for a {@link TpchScript}, and when. */
final class TpchOutput {
    /** Engines round averages and quotients to different places, six at the least. */
    private static final double ABSOLUTE_TOLERANCE = 1e-6;

    private static final double RELATIVE_TOLERANCE = 1e-13;

    private final CsvParser csv;
    private final Map<Integer, Double> secondsOfQuery = new HashMap<>();
    private final Map<Integer, List<List<String>>> rowsOfQuery = new HashMap<>();
    private final List<List<String>> lines = new ArrayList<>();
    private boolean expectsNumber;
    private double lastMarkerSeconds;

    TpchOutput() {
        CsvParserSettings settings = new CsvParserSettings();
        settings.trimValues(false);
        settings.setNullValue("");
        settings.setEmptyValue("");
        settings.setCommentProcessingEnabled(false);
        csv = new CsvParser(settings);
    }

    /** Takes a line that came so long after the process's start. */
    void add(String line, double seconds) {
        List<String> cells = line.isEmpty() ? List.of("") : List.of(csv.parseLine(line));
        if (expectsNumber) {
            int query = Integer.parseInt(cells.get(0));
            secondsOfQuery.put(query, seconds - lastMarkerSeconds);
            rowsOfQuery.put(query, lines.stream().skip(1).toList());
            lastMarkerSeconds = seconds;
            lines.clear();
        } else if (!line.isEmpty() && !cells.equals(List.of(TpchScript.MARKER))) {
            lines.add(cells);
        }
        expectsNumber = cells.equals(List.of(TpchScript.MARKER));
    }

    /** Query 0 is the start-up. */
    double seconds(int query) {
        return secondsOfQuery.getOrDefault(query, Double.NaN);
    }

    /** Whether both have a result for the query, with the same rows in the same order. */
    boolean agrees(TpchOutput other, int query) {
        List<List<String>> rows = rowsOfQuery.get(query);
        List<List<String>> others = other.rowsOfQuery.get(query);
        return rows != null
                && others != null
                && allAgree(rows, others, (row, theirs) -> allAgree(row, theirs, TpchOutput::agree));
    }

    private static <T> boolean allAgree(List<T> first, List<T> second, BiPredicate<T, T> agree) {
        return first.size() == second.size()
                && IntStream.range(0, first.size()).allMatch(index -> agree.test(first.get(index), second.get(index)));
    }

    private static boolean agree(String first, String second) {
        try {
            double number = Double.parseDouble(first);
            return Math.abs(number - Double.parseDouble(second))
                    <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * Math.abs(number);
        } catch (NumberFormatException text) {
            return first.equals(second);
        }
    }
}
