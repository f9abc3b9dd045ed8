package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.util.function.UnaryOperator;

/**
 * Turns rows into partial states, combining equal keys in a hash table for as long as that pays.
 *
 * <p>The share of rows that hit a known key estimates how many keys there are, so a million keys in random order are
 * recognised as worth combining long before they start to repeat. When keys do not repeat, rows pass through as states
 * of their own, and combining is tried again at growing intervals.
 */
final class PartialAggregator implements BatchSink {
    static final int TRIAL_ROWS = 1 << 16;
    private static final int FIRST_BYPASS_ROWS = 8 * TRIAL_ROWS;
    private static final int LONGEST_BYPASS_ROWS = 32 * TRIAL_ROWS;

    /** Combining pays for itself when at least this share of the rows merges away. */
    private static final double USEFUL_HIT_RATE = 0.3;

    private final Aggregation aggregation;
    private final UnaryOperator<Batch> lift;
    private final long limitBytes;
    private final Metrics metrics;
    private final BatchSink next;

    private GroupTable table;
    private long tableRows;
    private int trialRows;
    private int groupsBeforeTrial;
    private long rowsToBypass;
    private int nextBypassRows = FIRST_BYPASS_ROWS;

    PartialAggregator(Aggregation aggregation, long limitBytes, Metrics metrics, BatchSink next) {
        this.aggregation = aggregation;
        this.lift = aggregation.compileLift();
        this.limitBytes = limitBytes;
        this.metrics = metrics;
        this.next = next;
        this.table = new GroupTable(aggregation);
    }

    @Override
    public void accept(Batch rows) throws IOException {
        metrics.add(Metric.PARTIAL_ROWS_IN, rows.size());
        Batch states = lift.apply(rows);
        if (rowsToBypass > 0) {
            rowsToBypass -= rows.size();
            metrics.add(Metric.PARTIAL_ROWS_BYPASSED, rows.size());
            pass(states);
            return;
        }
        table.add(states);
        tableRows += rows.size();
        trialRows += rows.size();
        if (table.peakBytes() > limitBytes) {
            if (table.groups() > (1 - USEFUL_HIT_RATE) * tableRows) {
                startBypass();
            }
            flush();
        } else if (trialRows >= TRIAL_ROWS) {
            endTrial();
        }
    }

    @Override
    public void finish() throws IOException {
        flush();
        next.finish();
    }

    private void endTrial() throws IOException {
        double hitRate = 1 - (double) (table.groups() - groupsBeforeTrial) / trialRows;
        // Keys drawn evenly from a set hit the table as often as the table covers that set.
        double estimatedKeys = (groupsBeforeTrial + table.groups()) / 2.0 / hitRate;
        double keysThatFit = (double) limitBytes / table.peakBytes() * table.groups();
        trialRows = 0;
        groupsBeforeTrial = table.groups();
        if (hitRate >= USEFUL_HIT_RATE) {
            nextBypassRows = FIRST_BYPASS_ROWS;
        } else if (estimatedKeys > 2 * keysThatFit) {
            startBypass();
            flush();
        }
    }

    private void startBypass() {
        rowsToBypass = nextBypassRows;
        nextBypassRows = Math.min(2 * nextBypassRows, LONGEST_BYPASS_ROWS);
    }

    private void flush() throws IOException {
        table.emit(this::pass);
        table = new GroupTable(aggregation);
        tableRows = 0;
        trialRows = 0;
        groupsBeforeTrial = 0;
    }

    private void pass(Batch states) throws IOException {
        metrics.add(Metric.PARTIAL_ROWS_OUT, states.size());
        next.accept(states);
    }
}
