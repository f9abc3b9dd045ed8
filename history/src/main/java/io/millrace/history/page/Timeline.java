package io.millrace.history.page;

import io.millrace.core.Attempt;
import io.millrace.core.RunRecord;
import io.millrace.history.Shown;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A job's attempts against time. Attempts that did not overlap share a lane, so the height follows the containers and
 * not the tasks, and lanes thin out to keep it bounded. Failures, copies and stragglers are never too thin to see.
 */
final class Timeline {
    private static final double LEFT = 68;
    private static final double WIDTH = 1000;
    private static final double AXIS_HEIGHT = 18;
    private static final double BAND_GAP = 10;
    private static final double TALLEST_BAND = 150;
    private static final double TALLEST_LANE = 16;
    private static final double LEAST_MARK = 3;
    private static final double THINNEST_BAR = 0.5;
    private static final int MOST_TICKS = 10;
    private static final long[] TICK_SECONDS = {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800};

    private final Html html;
    private final long originMillis;
    private final long spanMillis;

    private record Placed(Attempt attempt, int lane) {}

    private record Band(RunRecord.Phase type, List<Placed> attempts, int lanes, long medianMillis) {
        double laneHeight() {
            return Math.min(TALLEST_LANE, TALLEST_BAND / lanes);
        }

        double height() {
            return lanes * laneHeight();
        }
    }

    private Timeline(Html html, RunRecord.Stage stage) {
        this.html = html;
        long first =
                stage.attempts().stream().mapToLong(Attempt::startMillis).min().orElse(0);
        originMillis =
                stage.setup() == null ? first : Math.min(first, stage.setup().submittedMillis());
        spanMillis = Math.max(
                1, stage.attempts().stream().mapToLong(Attempt::endMillis).max().orElse(0) - originMillis);
    }

    static void write(Html html, RunRecord.Stage stage) {
        List<Band> bands = Arrays.stream(RunRecord.Phase.values())
                .map(type -> pack(type, stage.attempts()))
                .filter(band -> band.lanes() > 0)
                .toList();
        long launchedMillis = stage.setup() == null ? 0 : stage.setup().launchedMillis();
        html.open("h3").text("Timeline").open("span", "class", "legend");
        Set<String> styles =
                stage.attempts().stream().map(Timeline::style).collect(Collectors.toCollection(HashSet::new));
        if (stage.attempts().stream().anyMatch(attempt -> attempt.fetchedMillis() > 0)) {
            styles.add("fetch");
        }
        if (launchedMillis > 0) {
            styles.add("queued");
        }
        Stream.of("queued", "map", "fetch", "reduce", "copy", "killed", "failed")
                .filter(styles::contains)
                .forEach(style -> html.element("span", style, "class", style));
        html.close().close();
        new Timeline(html, stage).draw(bands, launchedMillis);
    }

    static String name(Attempt attempt) {
        return Shown.of(attempt.type()) + " " + attempt.task()
                + (attempt.number() == 0 ? "" : (attempt.copy() ? ", copy " : ", retry ") + attempt.number());
    }

    private static Band pack(RunRecord.Phase type, List<Attempt> attempts) {
        PriorityQueue<Placed> running = new PriorityQueue<>(
                Comparator.comparingLong(placed -> placed.attempt().endMillis()));
        BitSet taken = new BitSet();
        List<Placed> placed = new ArrayList<>();
        int lanes = 0;
        for (Attempt attempt : attempts.stream()
                .filter(any -> any.type() == type)
                .sorted(Comparator.comparingLong(Attempt::startMillis))
                .toList()) {
            while (!running.isEmpty() && running.element().attempt().endMillis() <= attempt.startMillis()) {
                taken.clear(running.remove().lane());
            }
            Placed next = new Placed(attempt, taken.nextClearBit(0));
            taken.set(next.lane());
            running.add(next);
            placed.add(next);
            lanes = Math.max(lanes, next.lane() + 1);
        }
        placed.sort(Comparator.comparing(one -> standsOut(one.attempt())));
        long median = placed.stream()
                .mapToLong(one -> one.attempt().millis())
                .sorted()
                .skip(placed.size() / 2)
                .findFirst()
                .orElse(0);
        return new Band(type, placed, lanes, median);
    }

    private void draw(List<Band> bands, long launchedMillis) {
        double height = AXIS_HEIGHT
                + bands.stream().mapToDouble(band -> band.height() + BAND_GAP).sum();
        html.open("svg", "class", "timeline", "viewBox", "0 0 " + (LEFT + WIDTH + 12) + " " + height, "role", "img");
        if (launchedMillis > originMillis) {
            html.bar(
                    "queued",
                    LEFT,
                    AXIS_HEIGHT,
                    x(launchedMillis) - LEFT,
                    height - AXIS_HEIGHT,
                    "queued for " + Shown.duration(launchedMillis - originMillis));
        }
        long tickMillis = tickMillis();
        for (long millis = 0; millis <= spanMillis; millis += tickMillis) {
            double x = x(originMillis + millis);
            html.open("line", "class", "grid", "x1", x, "x2", x, "y1", AXIS_HEIGHT - 3, "y2", height)
                    .close();
            html.element(
                    "text",
                    millis == 0 ? "0" : Shown.duration(millis).replace(".0 ", " "),
                    "class",
                    "middle",
                    "x",
                    x,
                    "y",
                    AXIS_HEIGHT - 7);
        }
        double top = AXIS_HEIGHT + BAND_GAP / 2;
        for (Band band : bands) {
            html.element("text", band.type() == RunRecord.Phase.MAP ? "maps" : "reducers", "y", top + 11);
            if (band.height() >= 2 * TALLEST_LANE) {
                html.element("text", band.lanes() + " at once", "class", "fine", "y", top + 25);
            }
            for (Placed placed : band.attempts()) {
                draw(placed.attempt(), top + placed.lane() * band.laneHeight(), band);
            }
            top += band.height() + BAND_GAP;
        }
        html.close();
    }

    private void draw(Attempt attempt, double y, Band band) {
        double laneHeight = band.laneHeight();
        boolean roomy = laneHeight >= LEAST_MARK;
        double height = roomy ? laneHeight * 0.85 : laneHeight;
        double x = x(attempt.startMillis());
        double width = Math.max(THINNEST_BAR, x(attempt.endMillis()) - x - (roomy ? 1 : 0));
        if (standsOut(attempt)) {
            height = Math.max(height, LEAST_MARK);
            width = Math.max(width, LEAST_MARK);
        } else if (attempt.millis() > 2 * band.medianMillis()) {
            height = Math.max(height, LEAST_MARK / 2);
        }
        String tip = name(attempt) + ": " + Shown.of(attempt.status()) + " after " + Shown.duration(attempt.millis())
                + (attempt.host().isEmpty() ? "" : " on " + attempt.host());
        double fetching = 0;
        if (attempt.fetchedMillis() > attempt.startMillis() && !standsOut(attempt)) {
            fetching = Math.min(width - THINNEST_BAR, x(attempt.fetchedMillis()) - x);
            html.bar("fetch", x, y, fetching, height, tip);
        }
        html.bar(style(attempt), x + fetching, y, width - fetching, height, tip);
    }

    private static boolean standsOut(Attempt attempt) {
        return attempt.copy() || attempt.status() != RunRecord.Status.SUCCEEDED;
    }

    private static String style(Attempt attempt) {
        if (attempt.status() == RunRecord.Status.FAILED) {
            return "failed";
        }
        if (attempt.copy()) {
            return "copy";
        }
        return attempt.status() == RunRecord.Status.KILLED ? "killed" : Shown.of(attempt.type());
    }

    private double x(long millis) {
        return LEFT + WIDTH * (millis - originMillis) / spanMillis;
    }

    private long tickMillis() {
        long least = spanMillis / MOST_TICKS + 1;
        long hour = Duration.ofHours(1).toMillis();
        return LongStream.concat(
                        LongStream.of(10, 20, 50, 100, 200, 500),
                        Arrays.stream(TICK_SECONDS).map(TimeUnit.SECONDS::toMillis))
                .filter(step -> step >= least)
                .findFirst()
                .orElse((least + hour - 1) / hour * hour);
    }
}
