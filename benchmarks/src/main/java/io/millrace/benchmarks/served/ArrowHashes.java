package io.millrace.benchmarks.served;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Adds Arrow's batches to a {@link RowChecksum}. Common types make no objects, which would take longer than the query. */
final class ArrowHashes {
    private ArrowHashes() {}

    static void add(VectorSchemaRoot batch, RowChecksum checksum) {
        List<FieldVector> columns = batch.getFieldVectors();
        List<String> names = columns.stream().map(FieldVector::getName).toList();
        long[][] hashes = columns.stream().map(ArrowHashes::ofRows).toArray(long[][]::new);
        IntStream.range(0, batch.getRowCount()).forEach(row -> checksum.add(names, column -> hashes[column][row]));
    }

    private static long[] ofRows(FieldVector column) {
        IntToLongFunction ofValue = ofValue(column);
        long[] hashes = new long[column.getValueCount()];
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = column.isNull(row) ? RowChecksum.hash(null) : ofValue.applyAsLong(row);
        }
        return hashes;
    }

    private static IntToLongFunction ofValue(FieldVector column) {
        if (column instanceof BaseIntVector integers) {
            return row -> RowChecksum.hashNumber(integers.getValueAsLong(row), 0);
        } else if (column instanceof DateDayVector days) {
            return row -> RowChecksum.hashNumber(days.get(row), 0);
        } else if (column instanceof DecimalVector decimals) {
            return row -> ofDecimal(decimals, row);
        } else if (column instanceof VarCharVector strings) {
            ByteBuffer text = strings.getDataBuffer()
                    .nioBuffer(0, (int) strings.getDataBuffer().capacity());
            return row ->
                    RowChecksum.hashBytes(text.limit(strings.getEndOffset(row)).position(strings.getStartOffset(row)));
        }
        return row -> RowChecksum.hash(column.getObject(row));
    }

    private static long ofDecimal(DecimalVector decimals, int row) {
        ArrowBuf words = decimals.getDataBuffer();
        long at = (long) row * DecimalVector.TYPE_WIDTH;
        long low = words.getLong(at);
        return words.getLong(at + Long.BYTES) == low >> 63
                ? RowChecksum.hashNumber(low, decimals.getScale())
                : RowChecksum.hash(decimals.getObject(row));
    }
}
