package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.hash.KeyTable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * Joins a stream of probe batches with a table in memory. The result's order depends on the input alone.
 *
 * <p>If its duties judge the build side, it must see every probe row that could match the table. When it owes no pairs
 * it stops looking at a row at the first match.
 */
public final class HashJoin implements BatchSink {
    private final Duties duties;
    private final Side probeSide;
    private final List<Integer> probeKeys;
    private final JoinTable table;
    private final KeyTable.Cursor finder;
    private final Progressable task;
    private final BatchSink next;
    private final PairColumns output;
    private final @Nullable PairFilter condition;

    /** By key without a condition and by row with one. Empty unless the build side is judged. */
    private final boolean[] buildMatched;

    private @Nullable WaitingRows waiting;
    private final int[] probeRows = new int[Batch.TARGET_ROWS];
    private final int[] buildRows = new int[Batch.TARGET_ROWS];

    public HashJoin(JoinSpec spec, Duties duties, Side buildSide, JoinTable table, Progressable task, BatchSink next) {
        this.duties = duties;
        this.probeSide = buildSide.other();
        this.probeKeys = spec.input(probeSide).keys();
        this.table = table;
        this.finder = table.keys().finder();
        this.task = task;
        this.next = next;
        this.output = new PairColumns(spec, spec.output());
        this.condition = spec.condition() == null ? null : new PairFilter(spec, spec.condition());
        int flags = condition == null ? table.keys().size() : table.rows().size();
        this.buildMatched = new boolean[duties.judges(buildSide) ? flags : 0];
    }

    @Override
    public void accept(Batch probe) throws IOException {
        int[] keyOfRow = finder.ids(probe.select(probeKeys));
        if (condition == null) {
            matchByKey(probe, keyOfRow);
        } else {
            matchByCondition(probe, keyOfRow);
        }
        if (duties.judges(probeSide)) {
            emitProbeSingles(probe, keyOfRow);
        }
    }

    @Override
    public void finish() throws IOException {
        end();
        next.finish();
    }

    /** Pushes the build rows that are owed by themselves, without finishing the sink. */
    void end() throws IOException {
        if (buildMatched.length == 0) {
            return;
        }
        boolean wanted = duties.singles(probeSide.other()) == Duties.Singles.MATCHED;
        PairColumns.Rows build = new PairColumns.Rows(table.rows(), buildRows);
        int count = 0;
        for (int key = 0, keys = table.keys().size(); key < keys; key++) {
            for (int place = table.start(key), end = table.start(key + 1); place < end; place++) {
                int row = table.rowAt(place);
                buildRows[count] = row;
                count += buildMatched[condition == null ? key : row] == wanted ? 1 : 0;
                if (count == buildRows.length) {
                    emit(null, build, count, table.hasWideRows());
                    count = 0;
                }
            }
        }
        emit(null, build, count, table.hasWideRows());
    }

    private void matchByKey(Batch probe, int[] keyOfRow) throws IOException {
        if (buildMatched.length > 0) {
            for (int key : keyOfRow) {
                if (key >= 0) {
                    buildMatched[key] = true;
                }
            }
        }
        if (!duties.pairs()) {
            return;
        }
        int misses = 0;
        for (int key : keyOfRow) {
            misses += key >>> 31;
        }
        if (misses == 0 && table.isUnique() && !table.hasWideRows()) {
            emit(new PairColumns.Rows(probe, null), new PairColumns.Rows(table.rows(), keyOfRow), probe.size(), false);
        } else if (misses < probe.size()) {
            new Candidates(probe, keyOfRow).tryAll();
        }
    }

    /** Takes the key from each row that matches nothing. */
    private void matchByCondition(Batch probe, int[] keyOfRow) throws IOException {
        Candidates candidates = new Candidates(probe, keyOfRow);
        if (duties.pairs()) {
            candidates.tryAll();
        }
        if (!duties.pairs() && duties.judges(probeSide)) {
            candidates.tryUntilProbeRowsMatch();
        }
        if (!duties.pairs() && buildMatched.length > 0) {
            candidates.tryUnmatchedBuildRows();
        }
        for (int row = 0; row < keyOfRow.length; row++) {
            keyOfRow[row] = candidates.probeMatched[row] ? keyOfRow[row] : -1;
        }
    }

    private void emitProbeSingles(Batch probe, int[] keyOfRow) throws IOException {
        int flip = duties.singles(probeSide) == Duties.Singles.MATCHED ? 1 : 0;
        int[] rows = new int[keyOfRow.length];
        int count = 0;
        for (int row = 0; row < keyOfRow.length; row++) {
            rows[count] = row;
            count += (keyOfRow[row] >>> 31) ^ flip;
        }
        emit(new PairColumns.Rows(probe, count == probe.size() ? null : rows), null, count, false);
    }

    private void emit(PairColumns.@Nullable Rows probe, PairColumns.@Nullable Rows build, int count, boolean wide)
            throws IOException {
        boolean probesLeft = probeSide == Side.LEFT;
        output.push(probesLeft ? probe : build, probesLeft ? build : probe, count, wide, next);
    }

    /** Each key's build rows that have not matched yet: those from the key's start up to its {@code end}. */
    private record WaitingRows(int[] rowAt, int[] end) {
        static WaitingRows of(JoinTable table) {
            WaitingRows all = new WaitingRows(
                    new int[table.rows().size()], new int[table.keys().size()]);
            Arrays.setAll(all.rowAt, table::rowAt);
            Arrays.setAll(all.end, key -> table.start(key + 1));
            return all;
        }
    }

    /** The pairs with equal keys that one probe batch has. They are settled a buffer at a time. */
    private final class Candidates {
        final boolean[] probeMatched;
        private final PairColumns.Rows probe;
        private final PairColumns.Rows build = new PairColumns.Rows(table.rows(), buildRows);
        private final int[] keyOfRow;
        private final boolean wide;

        Candidates(Batch batch, int[] keyOfRow) {
            this.probeMatched = new boolean[condition == null ? 0 : batch.size()];
            this.probe = new PairColumns.Rows(batch, probeRows);
            this.keyOfRow = keyOfRow;
            this.wide = table.hasWideRows() || (!table.isUnique() && PairColumns.hasWideRows(batch));
        }

        void tryAll() throws IOException {
            int count = 0;
            for (int row = 0; row < keyOfRow.length; row++) {
                int key = keyOfRow[row];
                if (key >= 0) {
                    count = add(row, table.start(key), table.start(key + 1), count);
                }
            }
            settle(count);
        }

        /** Each round gives the rows that are still unmatched as many candidates as all the rounds before. */
        void tryUntilProbeRowsMatch() throws IOException {
            int[] open = Columns.range(0, keyOfRow.length);
            int openCount = open.length;
            for (long tried = 0; openCount > 0; tried = 2 * tried + 1) {
                int stillOpen = 0;
                int count = 0;
                for (int i = 0; i < openCount; i++) {
                    int row = open[i];
                    int key = keyOfRow[row];
                    if (key >= 0 && !probeMatched[row] && table.start(key) + tried < table.start(key + 1)) {
                        int from = (int) (table.start(key) + tried);
                        count = add(row, from, (int) Math.min(from + tried + 1, table.start(key + 1)), count);
                        open[stillOpen++] = row;
                    }
                }
                settle(count);
                openCount = stillOpen;
            }
        }

        void tryUnmatchedBuildRows() throws IOException {
            if (waiting == null) {
                waiting = WaitingRows.of(table);
            }
            int[] rowAt = waiting.rowAt();
            int[] end = waiting.end();
            int count = 0;
            for (int row = 0; row < keyOfRow.length; row++) {
                int key = keyOfRow[row];
                if (key < 0) {
                    continue;
                }
                int kept = table.start(key);
                for (int place = kept; place < end[key]; place++) {
                    if (!buildMatched[rowAt[place]]) {
                        rowAt[kept++] = rowAt[place];
                        count = add(row, rowAt[place], count);
                    }
                }
                end[key] = kept;
            }
            settle(count);
        }

        private int add(int probeRow, int fromPlace, int toPlace, int buffered) throws IOException {
            int count = buffered;
            for (int place = fromPlace; place < toPlace; place++) {
                count = add(probeRow, table.rowAt(place), count);
            }
            return count;
        }

        /** Returns the pairs that are buffered afterwards. */
        private int add(int probeRow, int buildRow, int buffered) throws IOException {
            probeRows[buffered] = probeRow;
            buildRows[buffered] = buildRow;
            if (buffered + 1 < probeRows.length) {
                return buffered + 1;
            }
            settle(probeRows.length);
            return 0;
        }

        private void settle(int count) throws IOException {
            // One batch may have billions of pairs and no result. The task must be heard from, and hear of a stop.
            task.progress();
            int matches = count;
            if (condition != null) {
                matches = condition.keep(probeSide.of(probe, build), probeSide.of(build, probe), count, wide);
                for (int pair = 0; pair < matches; pair++) {
                    probeMatched[probeRows[pair]] = true;
                }
                for (int pair = 0; buildMatched.length > 0 && pair < matches; pair++) {
                    buildMatched[buildRows[pair]] = true;
                }
            }
            if (duties.pairs()) {
                emit(probe, build, matches, wide);
            }
        }
    }
}
