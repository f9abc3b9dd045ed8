package io.millrace.columnar.shuffle;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.PresentValues;
import io.millrace.columnar.block.Encodable;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** One column of the rows that a {@link BucketWriter} holds. If it starts out mostly null, only its values are kept. */
final class WaitingColumn {
    private static final int SPARSE_ROWS_PER_VALUE = 4;

    /** From this average length on, copying a string costs more than noting where it is. */
    private static final int LONG_STRING_BYTES = 48;

    private final BatchBuffer parts;
    private final List<int[]> rowsOfValues = new ArrayList<>();
    private final List<int[]> bucketsOfValues = new ArrayList<>();
    private boolean isSparse;
    private int rows;
    private long valueBytes;

    WaitingColumn(DataType type) {
        parts = new BatchBuffer(List.of(type));
    }

    void add(Column column, int[] bucketOfRow) {
        if (parts.batches().isEmpty()) {
            isSparse = column.nulls() != null
                    && Columns.presentRows(column).length < column.size() / SPARSE_ROWS_PER_VALUE;
        }
        Column kept = isSparse ? withoutNulls(column, bucketOfRow) : column;
        parts.add(new Batch(kept.size(), List.of(kept)));
        valueBytes += kept.valueBytes(0, kept.size());
        rows += column.size();
    }

    private Column withoutNulls(Column column, int[] bucketOfRow) {
        PresentValues present = PresentValues.of(column);
        int[] rowOfValue = new int[present.rows().length];
        int[] bucketOfValue = new int[rowOfValue.length];
        for (int value = 0; value < rowOfValue.length; value++) {
            rowOfValue[value] = rows + present.rows()[value];
            bucketOfValue[value] = bucketOfRow[present.rows()[value]];
        }
        rowsOfValues.add(rowOfValue);
        bucketsOfValues.add(bucketOfValue);
        return present.values();
    }

    long retainedBytes() {
        return parts.retainedBytes() + (isSparse ? 2L * Integer.BYTES * parts.rows() : 0);
    }

    /** Leaves dictionaries out. */
    long valueBytes() {
        return valueBytes;
    }

    /** Empties the column. */
    Encodable sorted(BucketOrder order) {
        Encodable sorted = isSparse ? sortedSparse(order) : sortedParts(order);
        parts.clear();
        rowsOfValues.clear();
        bucketsOfValues.clear();
        isSparse = false;
        rows = 0;
        valueBytes = 0;
        return sorted;
    }

    private Encodable sortedSparse(BucketOrder ofRows) {
        BucketOrder ofValues = new BucketOrder(bucketsOfValues, ofRows.bucketCount());
        int[] places = new int[ofValues.rows().length];
        int firstValue = 0;
        for (int[] rowOfValue : rowsOfValues) {
            notePlaces(rowOfValue, ofRows.places(), ofValues.places(), firstValue, places);
            firstValue += rowOfValue.length;
        }
        return new Encodable.Sparse(places, sortedParts(ofValues));
    }

    private static void notePlaces(int[] rowOfValue, int[] ofRows, int[] ofValues, int firstValue, int[] places) {
        for (int value = 0; value < rowOfValue.length; value++) {
            if (ofValues[firstValue + value] >= 0) {
                places[ofValues[firstValue + value]] = ofRows[rowOfValue[value]];
            }
        }
    }

    private Encodable sortedParts(BucketOrder order) {
        if (valueBytes > (long) LONG_STRING_BYTES * parts.rows()
                && parts.batches().stream().allMatch(part -> part.column(0) instanceof BytesColumn)) {
            return scattered(order);
        }
        return new Encodable.Whole(parts.drain(column -> column.gather(order.rows(), 0, order.rows().length))
                .column(0));
    }

    private Encodable scattered(BucketOrder order) {
        int size = order.rows().length;
        boolean hasNulls =
                parts.batches().stream().anyMatch(part -> part.column(0).nulls() != null);
        Encodable.Scattered strings = new Encodable.Scattered(
                new byte[size][], new int[size], new int[size + 1], hasNulls ? new boolean[size] : null);
        int firstRow = 0;
        for (Batch part : parts.batches()) {
            noteStrings((BytesColumn) part.column(0), order.places(), firstRow, strings);
            firstRow += part.size();
        }
        int[] offsets = strings.offsets();
        for (int place = 0; place < size; place++) {
            offsets[place + 1] = Columns.checkLength((long) offsets[place] + offsets[place + 1]);
        }
        return strings;
    }

    /** Leaves lengths in place of the offsets. */
    private static void noteStrings(BytesColumn part, int[] places, int firstRow, Encodable.Scattered strings) {
        boolean[] nulls = strings.nulls();
        for (int row = 0; row < part.size(); row++) {
            int place = places[firstRow + row];
            if (place >= 0) {
                strings.arrays()[place] = part.bytes();
                strings.starts()[place] = part.offsets()[row];
                strings.offsets()[place + 1] = part.length(row);
                if (nulls != null) {
                    nulls[place] = part.isNull(row);
                }
            }
        }
    }
}
