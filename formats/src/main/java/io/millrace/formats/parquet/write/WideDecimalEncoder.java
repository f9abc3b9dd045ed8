package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.WideColumn;
import java.util.Arrays;

/** Decimals of more than 18 digits, as big-endian numbers of a fixed length. Like Spark, we keep no dictionary of them. */
final class WideDecimalEncoder implements ValueEncoder {
    private final int length;
    private long minHigh;
    private long minLow;
    private long maxHigh;
    private long maxLow;

    WideDecimalEncoder(int length) {
        this.length = length;
        resetBounds();
    }

    @Override
    public long plainBytes(Column column, int from, int to) {
        return (long) length * (to - from);
    }

    @Override
    public void writePlain(Column column, int from, int to, ByteBuilder page) {
        long[] highs = column instanceof WideColumn wide ? wide.high() : null;
        long[] lows = column instanceof WideColumn wide ? wide.low() : ((LongColumn) column).values();
        byte[] out = page.reserve(plainBytes(column, from, to));
        int at = page.end();
        for (int row = from; row < to; row++, at += length) {
            long low = lows[row];
            long high = highs == null ? low >> 63 : highs[row];
            put(high, low, out, at);
            if (high < minHigh || (high == minHigh && Long.compareUnsigned(low, minLow) < 0)) {
                minHigh = high;
                minLow = low;
            }
            if (high > maxHigh || (high == maxHigh && Long.compareUnsigned(low, maxLow) > 0)) {
                maxHigh = high;
                maxLow = low;
            }
        }
        page.endAt(at);
    }

    /** The length is from 9 to 16 bytes, so the second word overwrites what the first has too much. */
    private void put(long high, long low, byte[] out, int at) {
        Bytes.putLong(out, at, Long.reverseBytes(high << ((16 - length) * 8)));
        Bytes.putLong(out, at + length - 8, Long.reverseBytes(low));
    }

    @Override
    public Bounds endPage() {
        Bounds bounds = Bounds.exact(new byte[length], new byte[length]);
        put(minHigh, minLow, bounds.min(), 0);
        put(maxHigh, maxLow, bounds.max(), 0);
        resetBounds();
        return bounds;
    }

    private void resetBounds() {
        minHigh = Long.MAX_VALUE;
        maxHigh = Long.MIN_VALUE;
    }

    @Override
    public int compare(byte[] left, byte[] right) {
        return left[0] != right[0] ? left[0] - right[0] : Arrays.compareUnsigned(left, right);
    }
}
