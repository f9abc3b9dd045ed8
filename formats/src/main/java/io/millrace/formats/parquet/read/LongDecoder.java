package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.PresentValues;
import io.millrace.formats.MalformedException;
import io.millrace.formats.parquet.read.StoredColumn.Physical;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Decodes booleans, integers and floating-point numbers, dictionary or not, to a long each. */
final class LongDecoder extends ValueDecoder {
    private static final long[] BOOLEANS = {0, 1};

    private final StoredColumn column;
    private long[] dictionary = new long[0];

    /** The page is either runs of codes into {@link #entries}, or else {@link #plain}. */
    private @Nullable HybridDecoder runs;

    private long[] entries = BOOLEANS;
    private Slice plain = Slice.allocate(0);
    private int[] codes = new int[0];
    private long[] values = new long[0];
    private int size;

    LongDecoder(StoredColumn column) {
        this.column = column;
    }

    @Override
    void setDictionary(Page page) {
        dictionary = ((LongColumn) entriesOf(column, page)).values();
    }

    @Override
    void startPage(Page page) {
        Encoding encoding = page.encoding();
        Slice bytes = page.values();
        runs = null;
        entries = BOOLEANS;
        if (Page.isCoded(encoding)) {
            runs = codesOf(page);
            entries = dictionary;
        } else if (column.physical() == Physical.BOOLEAN) {
            runs = switch (encoding) {
                case PLAIN -> HybridDecoder.ofBits(bytes);
                case RLE -> new HybridDecoder(bytes.length() == 0 ? bytes : bytes.lengthPrefixed(), 1);
                default -> throw wrongEncoding(page);
            };
        } else if (encoding == Encoding.PLAIN) {
            plain = bytes;
        } else if (encoding == Encoding.BYTE_STREAM_SPLIT) {
            plain = RareEncodings.joinByteStreams(bytes, column.width());
        } else if (encoding == Encoding.DELTA_BINARY_PACKED && !column.type().isFloating()) {
            plain = RareEncodings.sumDeltas(bytes, page.count(), column.width()).values();
        } else {
            throw wrongEncoding(page);
        }
    }

    @Override
    void skip(int count) {
        if (runs != null) {
            runs.skip(count);
        } else {
            plain = plain.after((long) count * column.width());
        }
    }

    @Override
    void begin(int maxRows) {
        values = new long[maxRows];
        size = 0;
    }

    @Override
    int decode(int count) {
        if (runs != null) {
            codes = codes.length < count ? new int[values.length] : codes;
            runs.read(codes, 0, count);
            try {
                lookUp(entries, codes, values, size, count);
            } catch (ArrayIndexOutOfBoundsException e) {
                throw new MalformedException("a code is not in the dictionary", e);
            }
        } else {
            Slice source = plain;
            skip(count);
            switch (column.physical()) {
                case INT32 -> copyInts(source.bytes(), source.from(), values, size, count);
                case FLOAT -> copyFloats(source.bytes(), source.from(), values, size, count);
                default ->
                    ByteBuffer.wrap(source.bytes(), source.from(), source.length())
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .asLongBuffer()
                            .get(values, size, count);
            }
        }
        size += count;
        return count;
    }

    private static void lookUp(long[] entries, int[] codes, long[] target, int at, int count) {
        for (int i = 0; i < count; i++) {
            target[at + i] = entries[codes[i]];
        }
    }

    private static void copyInts(byte[] source, int from, long[] target, int at, int count) {
        for (int i = 0; i < count; i++) {
            target[at + i] = Bytes.getInt(source, from + 4 * i);
        }
    }

    private static void copyFloats(byte[] source, int from, long[] target, int at, int count) {
        for (int i = 0; i < count; i++) {
            target[at + i] = Double.doubleToRawLongBits(Float.intBitsToFloat(Bytes.getInt(source, from + 4 * i)));
        }
    }

    @Override
    Column finish(int rows, int[] rowOfValue) {
        if (size == rows) {
            return new LongColumn(rows, values, null);
        }
        long[] spread = values;
        for (int value = size - 1; value >= 0; value--) {
            long moved = spread[value];
            spread[value] = 0;
            spread[rowOfValue[value]] = moved;
        }
        return new LongColumn(rows, spread, PresentValues.nullsExcept(rowOfValue, size, rows));
    }
}
