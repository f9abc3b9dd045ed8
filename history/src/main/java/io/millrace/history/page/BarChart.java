package io.millrace.history.page;

import io.millrace.core.RunRecord;
import io.millrace.history.Shown;
import java.util.Comparator;
import java.util.List;

/** A figure of each task, the largest first. Past the bars that fit, each bar shows the largest of several tasks. */
final class BarChart {
    private static final int MOST_BARS = 110;
    private static final double WIDTH = 520;
    private static final double HEIGHT = 110;
    private static final double TOP = 16;
    private static final double WIDEST_BAR = 64;

    record Bar(RunRecord.Phase type, int task, long value) {}

    private BarChart() {}

    static void write(Html html, List<Bar> bars, String unit) {
        List<Bar> sorted = bars.stream()
                .sorted(Comparator.comparingLong(Bar::value).reversed())
                .toList();
        int tasksPerBar = (sorted.size() + MOST_BARS - 1) / MOST_BARS;
        int shown = (sorted.size() + tasksPerBar - 1) / tasksPerBar;
        double pitch = Math.min(WIDEST_BAR, WIDTH / shown);
        double scale = HEIGHT / Math.max(1, sorted.get(0).value());
        html.open("svg", "viewBox", "0 0 " + WIDTH + " " + (TOP + HEIGHT + 18), "role", "img");
        for (int i = 0; i < shown; i++) {
            Bar bar = sorted.get(i * tasksPerBar);
            double height = bar.value() == 0 ? 0 : Math.max(1, bar.value() * scale);
            html.bar(
                    Shown.of(bar.type()),
                    i * pitch,
                    TOP + HEIGHT - height,
                    pitch * 0.82,
                    height,
                    name(bar) + ": " + Shown.count(bar.value(), unit));
        }
        double mean = sorted.stream().mapToLong(Bar::value).average().orElse(0);
        double meanY = TOP + HEIGHT - mean * scale;
        html.open("path", "class", "grid", "d", "M0 " + (TOP + HEIGHT) + "h" + WIDTH)
                .close();
        html.open("line", "class", "mean", "x1", 0, "x2", WIDTH, "y1", meanY, "y2", meanY)
                .close();
        html.element(
                "text", name(sorted.get(0)) + ": " + Shown.count(sorted.get(0).value()), "y", TOP - 5);
        html.element("text", "mean " + Shown.count(Math.round(mean)), "class", "end", "x", WIDTH, "y", meanY - 5);
        html.element(
                "text",
                Shown.count(sorted.size(), "task") + ", the largest first"
                        + (tasksPerBar > 1 ? "; a bar is the largest of " + tasksPerBar : ""),
                "y",
                TOP + HEIGHT + 14);
        html.close();
    }

    private static String name(Bar bar) {
        return Shown.of(bar.type()) + " " + bar.task();
    }
}
