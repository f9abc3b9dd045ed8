package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.hash.LongIndex;
import io.millrace.columnar.type.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Every type that Parquet stores in four or eight bytes. */
final class NumberEncoder implements ValueEncoder {
    private final boolean floating;
    private final int width;
    /** The page's least and greatest value; for floating point, as {@link #ordered} gives them. */
    private long min = Long.MAX_VALUE;

    private long max = Long.MIN_VALUE;

    NumberEncoder(DataType type) {
        Type physical = ParquetSchema.physicalType(type);
        floating = type.isFloating();
        width = physical == Type.INT32 || physical == Type.FLOAT ? 4 : 8;
    }

    @Override
    public long plainBytes(Column column, int from, int to) {
        return (long) width * (to - from);
    }

    @Override
    public void writePlain(Column column, int from, int to, ByteBuilder page) {
        long[] values = ((LongColumn) column).values();
        widenBounds(values, from, to);
        put(values, from, to, page.reserve(plainBytes(column, from, to)), page.end());
        page.endAt(page.end() + width * (to - from));
    }

    private void put(long[] values, int from, int to, byte[] out, int at) {
        int count = to - from;
        if (width == 8) {
            ByteBuffer.wrap(out, at, 8 * count)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .put(values, from, count);
        } else if (floating) {
            for (int i = 0; i < count; i++) {
                Bytes.putInt(
                        out, at + 4 * i, Float.floatToRawIntBits((float) Double.longBitsToDouble(values[from + i])));
            }
        } else {
            for (int i = 0; i < count; i++) {
                Bytes.putInt(out, at + 4 * i, (int) values[from + i]);
            }
        }
    }

    private void widenBounds(long[] values, int from, int to) {
        long least = min;
        long greatest = max;
        long flip = floating ? Long.MAX_VALUE : 0;
        for (int row = from; row < to; row++) {
            long value = ordered(values[row], flip);
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
        }
        min = least;
        max = greatest;
    }

    /** With all bits but the sign to flip, orders a double's bits as a long, NaNs outermost. It is its own inverse. */
    private static long ordered(long bits, long flip) {
        return bits ^ ((bits >> 63) & flip);
    }

    @Override
    public @Nullable Bounds endPage() {
        long least = min;
        long greatest = max;
        min = Long.MAX_VALUE;
        max = Long.MIN_VALUE;
        if (!floating) {
            return Bounds.exact(plain(least), plain(greatest));
        }
        double low = Double.longBitsToDouble(ordered(least, Long.MAX_VALUE));
        double high = Double.longBitsToDouble(ordered(greatest, Long.MAX_VALUE));
        if (Double.isNaN(low) || Double.isNaN(high)) {
            // Spark and DuckDB rank NaN above all numbers, so bounds that left it out would make them skip rows.
            return null;
        }
        // The format wants a zero bound to cover both zeros.
        return Bounds.exact(
                plain(Double.doubleToRawLongBits(low == 0 ? -0.0 : low)),
                plain(Double.doubleToRawLongBits(high == 0 ? 0.0 : high)));
    }

    private byte[] plain(long value) {
        byte[] bytes = new byte[width];
        put(new long[] {value}, 0, 1, bytes, 0);
        return bytes;
    }

    @Override
    public int compare(byte[] left, byte[] right) {
        return Long.compare(rank(left), rank(right));
    }

    private long rank(byte[] plain) {
        long bits = width == 8 ? Bytes.getLong(plain, 0) : Bytes.getInt(plain, 0);
        return ordered(bits, floating ? Long.MAX_VALUE : 0);
    }

    @Override
    public Dictionary newDictionary(long heapBytes) {
        return new NumberDictionary();
    }

    /** Keyed by bits, so that both zeros and every NaN come back as they were. */
    private final class NumberDictionary implements Dictionary {
        private final LongIndex index = new LongIndex(0);

        @Override
        public void encode(Column column, int from, int to, int[] ids, int at) {
            long[] values = ((LongColumn) column).values();
            widenBounds(values, from, to);
            int[] found = new int[to - from];
            index.add(from == 0 ? values : Arrays.copyOfRange(values, from, to), found.length, found);
            System.arraycopy(found, 0, ids, at, found.length);
        }

        @Override
        public Column entries() {
            return new LongColumn(index.size(), index.values(), null);
        }

        @Override
        public long retainedBytes() {
            return index.retainedBytes();
        }
    }
}
