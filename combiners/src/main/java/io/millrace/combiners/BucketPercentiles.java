package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.shuffle.PartitionedSpill;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a bucket's rows, each keys and a double, into one row for each group: its keys and its percentiles. Rows that
 * outgrow memory are spilled by another hash of their key, until a partition fits or holds a single group. That group's
 * percentiles are selected by reading it a few times.
 */
final class BucketPercentiles implements BatchSink {
    /** A row's group, value and null flag, and the value again among its group's. */
    private static final int BYTES_PER_ROW = 21;

    private static final int BYTES_PER_GROUP = 4;

    private final List<DataType> keyTypes;
    private final List<Integer> keyColumns;
    private final Percentiles percentiles;
    private final long limitBytes;
    private final SpillSpace space;
    private final BatchSink results;
    private final int level;

    private final Deque<Held> held = new ArrayDeque<>();
    private KeyTable keys;
    private int heldRows;
    private @Nullable PartitionedSpill spill;

    private record Held(RowGroups groups, Column values) {}

    BucketPercentiles(
            List<DataType> keyTypes, double[] fractions, long limitBytes, SpillSpace space, BatchSink results) {
        this(keyTypes, new Percentiles(fractions), limitBytes, space, results, 1);
    }

    private BucketPercentiles(
            List<DataType> keyTypes,
            Percentiles percentiles,
            long limitBytes,
            SpillSpace space,
            BatchSink results,
            int level) {
        this.keyTypes = keyTypes;
        this.keyColumns = SideBySide.range(0, keyTypes.size());
        this.percentiles = percentiles;
        this.limitBytes = limitBytes;
        this.space = space;
        this.results = results;
        this.level = level;
        this.keys = new KeyTable(keyTypes, 0);
    }

    @Override
    public void accept(Batch rows) throws IOException {
        if (spill != null) {
            spill.accept(rows);
            return;
        }
        held.add(new Held(new RowGroups(keys.add(rows.select(keyColumns)), keys.size()), rows.column(keyTypes.size())));
        heldRows += rows.size();
        // One key is held whatever its size, since no hash would split it.
        long keyBytes = keys.size() == 1 ? 0 : keys.retainedBytes() * 5 / 2 + (long) BYTES_PER_GROUP * keys.size();
        if (!fits(heldRows, keyBytes)) {
            startSpill();
        }
    }

    @Override
    public void finish() throws IOException {
        emit();
        results.finish();
    }

    /** However small the limit, a batch's worth is held. */
    private boolean fits(long rows, long keyBytes) {
        boolean isOneBatch = rows <= Batch.TARGET_ROWS && keyBytes <= Batch.TARGET_BYTES;
        return isOneBatch || rows * BYTES_PER_ROW + keyBytes <= limitBytes - spillBufferBytes();
    }

    private long spillBufferBytes() {
        return limitBytes / 8;
    }

    private void startSpill() throws IOException {
        List<DataType> types =
                Stream.concat(keyTypes.stream(), Stream.of(DataType.DOUBLE)).toList();
        spill = new PartitionedSpill(types, keyColumns, level, spillBufferBytes(), space);
        for (Held rows = held.poll(); rows != null; rows = held.poll()) {
            spill.accept(withKeys(keys, rows.groups().groupOfRow(), List.of(rows.values())));
        }
        keys = new KeyTable(keyTypes, 0);
    }

    private void emit() throws IOException {
        if (spill == null) {
            emitHeld();
            return;
        }
        spill.finish();
        for (int partition = 0; partition < PartitionedSpill.PARTITIONS; partition++) {
            if (fits(spill.rows(partition), 0) || !emitIfOneGroup(spill, partition)) {
                BucketPercentiles part =
                        new BucketPercentiles(keyTypes, percentiles, limitBytes, space, results, level + 1);
                spill.read(partition, part);
                part.emit();
            }
            spill.delete(partition);
        }
    }

    private void emitHeld() throws IOException {
        int groupCount = keys.size();
        int[] ends = new int[groupCount + 1];
        for (Held rows : held) {
            int[] groups = rows.groups().groupOfRow();
            for (int row = 0; row < groups.length; row++) {
                ends[groups[row] + 1] += rows.values().isNull(row) ? 0 : 1;
            }
        }
        for (int group = 0; group < groupCount; group++) {
            ends[group + 1] += ends[group];
        }
        // Each group's entry starts where its values do, and placing them moves it to where they end.
        long[] ranks = new long[ends[groupCount]];
        for (Held rows = held.poll(); rows != null; rows = held.poll()) {
            place(rows.groups().groupOfRow(), (LongColumn) rows.values(), ends, ranks);
        }
        int step = GroupTable.groupsPerBatch(keys.retainedBytes(), groupCount);
        for (int first = 0; first < groupCount; first += step) {
            int[] groups = Columns.range(first, Math.min(first + step, groupCount));
            List<double[]> found = new ArrayList<>(groups.length);
            for (int group : groups) {
                int start = group == 0 ? 0 : ends[group - 1];
                found.add(start == ends[group] ? new double[0] : percentiles.of(ranks, start, ends[group]));
            }
            results.accept(withKeys(keys, groups, columns(found)));
        }
    }

    private static void place(int[] groups, LongColumn values, int[] next, long[] ranks) {
        for (int row = 0; row < groups.length; row++) {
            if (!values.isNull(row)) {
                ranks[next[groups[row]]++] = DoubleRanks.of(values.values()[row]);
            }
        }
    }

    private boolean emitIfOneGroup(PartitionedSpill files, int partition) throws IOException {
        KeyTable seen = new KeyTable(keyTypes, 0);
        AtomicLong count = new AtomicLong();
        files.read(partition, rows -> {
            if (seen.size() <= 1) {
                seen.add(rows.select(keyColumns));
                count.addAndGet(Columns.presentRows(rows.column(keyTypes.size())).length);
            }
        });
        if (seen.size() != 1) {
            return false;
        }
        Percentiles.Source source = run -> files.read(partition, rows -> {
            LongColumn ranks = DoubleRanks.of(rows.column(keyTypes.size()));
            int[] present = Columns.presentRows(ranks);
            run.accept(ranks.gather(present, 0, present.length).values(), 0, present.length);
        });
        double[] found = count.get() == 0 ? new double[0] : percentiles.of(source, count.get());
        results.accept(withKeys(seen, new int[1], columns(List.of(found))));
        return true;
    }

    /** A group without values has no percentiles in its array, and gets nulls. */
    private List<Column> columns(List<double[]> percentilesOfGroup) {
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < percentiles.count(); index++) {
            long[] bits = new long[percentilesOfGroup.size()];
            boolean[] nulls = new boolean[bits.length];
            for (int row = 0; row < bits.length; row++) {
                double[] found = percentilesOfGroup.get(row);
                nulls[row] = found.length == 0;
                bits[row] = nulls[row] ? 0 : Double.doubleToRawLongBits(found[index]);
            }
            columns.add(new LongColumn(bits.length, bits, nulls));
        }
        return columns;
    }

    private static Batch withKeys(KeyTable table, int[] groups, List<Column> others) {
        List<Column> columns = new ArrayList<>(table.keys(groups).columns());
        columns.addAll(others);
        return new Batch(groups.length, columns);
    }
}
