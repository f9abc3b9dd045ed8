package io.millrace.cli.console;

import io.millrace.core.RunRecord;
import io.millrace.jobs.RunListener;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Tells stderr how a run is going: a bar on a terminal, and elsewhere a line now and then. */
public final class Progress implements RunListener {
    private static final long LINE_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final int BAR_WIDTH = 30;
    private static final int MAX_STAGE_WIDTH = 32;

    private final Console console;
    private final LongSupplier nanoClock;
    private final Runnable ifTiny;
    private final long startedNanos;
    private long lastLineNanos;
    private String lastShown = "";
    private @Nullable RunRecord record;

    public Progress(Console console, LongSupplier nanoClock) {
        this(console, nanoClock, () -> {});
    }

    public Progress(Console console, LongSupplier nanoClock, Runnable ifTiny) {
        this.ifTiny = ifTiny;
        this.console = console;
        this.nanoClock = nanoClock;
        startedNanos = nanoClock.getAsLong();
        lastLineNanos = startedNanos;
    }

    @Override
    public synchronized void stageStarted(String stage, @Nullable String applicationId, @Nullable String trackingUrl) {
        if (applicationId != null) {
            console.say(stage + ": " + applicationId + (trackingUrl == null ? "" : " " + trackingUrl));
        }
        progress(stage, 0);
    }

    @Override
    public synchronized void progress(String stage, double fraction) {
        int percent = Math.max(0, Math.min(100, (int) (100 * fraction)));
        long now = nanoClock.getAsLong();
        if (console.showsStatus()) {
            String bar = bar(stage, percent, TimeUnit.NANOSECONDS.toSeconds(now - startedNanos));
            if (!bar.equals(lastShown)) {
                console.status(bar);
                lastShown = bar;
            }
            return;
        }
        String line = stage + ": " + percent + "%";
        if (now - lastLineNanos >= LINE_INTERVAL_NANOS && !line.equals(lastShown)) {
            console.say(line);
            lastShown = line;
            lastLineNanos = now;
        }
    }

    @Override
    public void foundTiny() {
        ifTiny.run();
    }

    @Override
    public void warning(String message) {
        console.warn(message);
    }

    @Override
    public synchronized void finished(RunRecord finished) {
        record = finished;
    }

    /** The record of the run, once it has ended in any way. */
    public synchronized Optional<RunRecord> record() {
        return Optional.ofNullable(record);
    }

    public void summarize(RunRecord run) {
        if (!console.isAbandoned()) {
            long tenths = (run.millis() + 50) / 100;
            String what = run.output() == null
                    ? "Returned " + rows(run.rowsWritten())
                    : "Wrote " + rows(run.rowsWritten()) + " to " + run.output();
            console.say(what + " in " + tenths / 10 + "." + tenths % 10 + " s."
                    + (run.rowsRejected() == 0 ? "" : " Malformed records skipped: " + run.rowsRejected() + "."));
        }
    }

    /** Groups digits without {@code Formatter}, whose locale data takes long to load. */
    static String rows(long count) {
        StringBuilder digits = new StringBuilder(Long.toString(count));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits + (count == 1 ? " row" : " rows");
    }

    private static String bar(String stage, int percent, long seconds) {
        int filled = percent * BAR_WIDTH / 100;
        String name = TerminalText.oneLine(stage);
        return "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] " + percent + "% " + seconds + "s "
                + name.substring(0, Math.min(name.length(), MAX_STAGE_WIDTH));
    }
}
