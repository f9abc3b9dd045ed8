package io.millrace.jobs;

import io.millrace.jobs.lower.HotKeys;
import io.millrace.skewjoin.KeyHistogram;
import io.millrace.skewjoin.Loads;
import io.millrace.skewjoin.Share;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Draws a histogram's report in plain ASCII. */
final class HistogramText {
    private static final int BAR_WIDTH = 24;

    /** Of more reducers than this, only the busiest are drawn. */
    private static final int REDUCERS_DRAWN = 16;

    private final StringBuilder text = new StringBuilder();

    private HistogramText() {}

    static String of(HistogramTemplate.Report report) {
        HistogramText drawing = new HistogramText();
        drawing.keys(report);
        drawing.loads(report.unsplit(), report.split());
        return drawing.text.toString();
    }

    private void keys(HistogramTemplate.Report report) {
        if (report.sampledRows() == report.rows()) {
            line("%,d rows, all read", report.rows());
        } else {
            line("About %,d rows, of which %,d were sampled", report.rows(), report.sampledRows());
        }
        line("");
        if (report.hotKeys().isEmpty() && report.nulls().estimate() == 0) {
            line("No key was seen to repeat.");
            return;
        }
        String title = String.join(", ", report.keys().names());
        List<String> labels =
                report.hotKeys().stream().map(key -> HotKeys.text(key.values())).toList();
        int width = Math.max(
                title.length(),
                Math.max(6, labels.stream().mapToInt(String::length).max().orElse(0)));
        String label = "%-" + width + "s";
        line(
                label + " %14s %8s %18s %9s",
                title,
                "rows",
                "share",
                Math.round(100 * KeyHistogram.CONFIDENCE) + "% bounds",
                "reducers");
        double largest = Math.max(
                report.nulls().estimate(),
                report.hotKeys().isEmpty() ? 0 : report.hotKeys().get(0).share().estimate());
        for (int rank = 0; rank < labels.size(); rank++) {
            HistogramTemplate.HotKey key = report.hotKeys().get(rank);
            key(label, labels.get(rank), key.rows(), key.share(), key.reducers(), largest);
        }
        if (report.nulls().estimate() > 0) {
            long rows = Math.round(report.nulls().estimate() * (double) report.rows());
            key(
                    label,
                    "(null)",
                    rows,
                    report.nulls(),
                    report.split().ofReducer().size(),
                    largest);
        }
    }

    private void key(String labelFormat, String label, long rows, Share share, int reducers, double largest) {
        String bounds = String.format(Locale.ROOT, "%.2f%% - %.2f%%", 100 * share.atLeast(), 100 * share.atMost());
        line(
                labelFormat + " %,14d %7.2f%% %18s %9d  %s",
                label,
                rows,
                100 * share.estimate(),
                bounds,
                reducers,
                bar(share.estimate(), largest));
    }

    private void loads(Loads unsplit, Loads split) {
        int reducers = split.ofReducer().size();
        line("");
        line("Rows of each of %d reducers, busiest first", reducers);
        String columns = "%14s  %-" + BAR_WIDTH + "s %14s  %s";
        line(columns, "unsplit", busiest(unsplit), "split", busiest(split));
        List<Double> before =
                unsplit.ofReducer().stream().sorted(Comparator.reverseOrder()).toList();
        List<Double> after =
                split.ofReducer().stream().sorted(Comparator.reverseOrder()).toList();
        double largest = Math.max(unsplit.busiest(), split.busiest());
        for (int rank = 0; rank < Math.min(reducers, REDUCERS_DRAWN); rank++) {
            line(
                    columns,
                    rows(before.get(rank)),
                    bar(before.get(rank), largest),
                    rows(after.get(rank)),
                    bar(after.get(rank), largest));
        }
        if (reducers > REDUCERS_DRAWN) {
            line("and %d more", reducers - REDUCERS_DRAWN);
        }
    }

    private static String busiest(Loads loads) {
        return String.format(Locale.ROOT, "up to %.2fx the mean", loads.busiestOverMean());
    }

    private static String rows(double rows) {
        return String.format(Locale.ROOT, "%,.0f", rows);
    }

    private static String bar(double value, double largest) {
        return value <= 0 ? "" : "#".repeat((int) Math.max(1, Math.round(BAR_WIDTH * value / largest)));
    }

    private void line(String format, Object... values) {
        text.append(String.format(Locale.ROOT, format, values).stripTrailing()).append('\n');
    }
}
