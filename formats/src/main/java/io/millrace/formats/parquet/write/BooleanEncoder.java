package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;

/** Booleans, eight to a byte. */
final class BooleanEncoder implements ValueEncoder {
    private int count;
    private int trueCount;

    @Override
    public long plainBytes(Column column, int from, int to) {
        return ((long) to - from + 7) / 8;
    }

    @Override
    public void writePlain(Column column, int from, int to, ByteBuilder page) {
        long[] values = ((LongColumn) column).values();
        byte[] out = page.reserve(plainBytes(column, from, to));
        int start = page.start();
        int position = count;
        int trues = 0;
        for (int row = from; row < to; row++, position++) {
            int at = start + (position >>> 3);
            int shift = position & 7;
            int bit = (int) values[row];
            out[at] = (byte) ((out[at] & ((1 << shift) - 1)) | (bit << shift));
            trues += bit;
        }
        count = position;
        trueCount += trues;
        page.endAt(start + (count + 7) / 8);
    }

    @Override
    public Bounds endPage() {
        Bounds bounds = Bounds.exact(
                new byte[] {(byte) (trueCount == count ? 1 : 0)}, new byte[] {(byte) (trueCount > 0 ? 1 : 0)});
        count = 0;
        trueCount = 0;
        return bounds;
    }

    @Override
    public int compare(byte[] left, byte[] right) {
        return left[0] - right[0];
    }
}
