package io.millrace.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.PresentValues;
import io.millrace.formats.MalformedException;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * Decodes byte arrays of fixed or varying length. Dictionary codes are kept, so a column ends where the pages turn
 * from codes to plain values. The bytes of each column are padded like a {@link Slice}.
 */
final class BytesDecoder extends ValueDecoder {
    private static final byte[] NO_BYTES = new byte[Slice.PADDING];

    private final StoredColumn column;
    private final int budgetBytes;
    private @Nullable BytesColumn dictionary;

    /** The page is either {@link #runs} of codes, or else {@link #plain} followed by what {@link #deltas} has left. */
    private @Nullable HybridDecoder runs;

    private Slice plain = Slice.allocate(0);
    private @Nullable DeltaStrings deltas;

    /** The column being built is either codes, or else offsets into {@link #bytes}. */
    private int[] codesOrOffsets = new int[0];

    private boolean coded;
    private byte[] bytes = NO_BYTES;
    private int size;

    BytesDecoder(StoredColumn column, int budgetBytes) {
        this.column = column;
        this.budgetBytes = budgetBytes;
    }

    @Override
    void setDictionary(Page page) {
        dictionary = (BytesColumn) entriesOf(column, page);
    }

    @Override
    void startPage(Page page) {
        Encoding encoding = page.encoding();
        runs = null;
        deltas = null;
        if (Page.isCoded(encoding)) {
            runs = codesOf(page);
        } else if (encoding == Encoding.PLAIN) {
            plain = page.values();
        } else if (encoding == Encoding.BYTE_STREAM_SPLIT && column.width() > 0) {
            plain = RareEncodings.joinByteStreams(page.values(), column.width());
        } else if (encoding == Encoding.DELTA_BYTE_ARRAY || encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY) {
            plain = Slice.allocate(0);
            deltas = new DeltaStrings(page, column.width());
        } else {
            throw wrongEncoding(page);
        }
    }

    @Override
    void skip(int count) {
        if (runs != null) {
            runs.skip(count);
            return;
        }
        for (int left = count; left > 0; ) {
            refill();
            int at = plain.from();
            for (; left > 0 && at < plain.to(); left--) {
                at += column.width() > 0 ? column.width() : 4 + lengthAt(plain.bytes(), at, plain.to());
            }
            plain = plain.after(at - plain.from());
        }
    }

    @Override
    void begin(int maxRows) {
        codesOrOffsets = new int[maxRows + 1];
        bytes = NO_BYTES;
        coded = false;
        size = 0;
    }

    @Override
    int decode(int count) {
        if (count == 0 || (size > 0 && coded != (runs != null))) {
            return 0;
        }
        if (runs != null) {
            decodeCodes(runs, count);
            return count;
        }
        int first = size;
        while (size - first < count && (size == 0 || codesOrOffsets[size] < budgetBytes)) {
            refill();
            int left = count - (size - first);
            size += column.width() > 0 ? copyFixed(left) : copyVarying(left);
        }
        return size - first;
    }

    private void decodeCodes(HybridDecoder source, int count) {
        int[] codes = codesOrOffsets;
        source.read(codes, size, count);
        int last = requireNonNull(dictionary).size() - 1;
        if (source.maxValue() > last) {
            int signs = 0;
            for (int i = size, end = size + count; i < end; i++) {
                signs |= codes[i] | (last - codes[i]);
            }
            MalformedException.check(signs >= 0, "a code is not in the dictionary");
        }
        coded = true;
        size += count;
    }

    private void refill() {
        if (plain.length() == 0 && deltas != null) {
            plain = deltas.nextAsPlain();
        }
        MalformedException.check(plain.length() >= Math.max(1, column.width()), "a page has too few values");
    }

    private int copyFixed(int maxCount) {
        int[] offsets = codesOrOffsets;
        int width = column.width();
        int start = offsets[size];
        int count = Math.min(maxCount, Math.max(1, Math.min(plain.length(), budgetBytes - start) / width));
        reserve((long) start + (long) count * width);
        for (int i = 1; i <= count; i++) {
            offsets[size + i] = start + i * width;
        }
        System.arraycopy(plain.bytes(), plain.from(), bytes, start, count * width);
        plain = plain.after((long) count * width);
        return count;
    }

    /** Measures first, so that the bytes are copied once, into an array of the right size. */
    private int copyVarying(int maxCount) {
        int[] offsets = codesOrOffsets;
        byte[] source = plain.bytes();
        int end = plain.to();
        int first = size;
        int value = first;
        int at = plain.from();
        long total = offsets[first];
        do {
            int length = lengthAt(source, at, end);
            at += 4 + length;
            total += length;
            offsets[++value] = (int) total;
        } while (value - first < maxCount && at < end && total < budgetBytes);
        reserve(total);
        byte[] target = bytes;
        for (int i = first, from = plain.from() + 4; i < value; i++) {
            int length = offsets[i + 1] - offsets[i];
            Bytes.append(source, from, target, offsets[i], length);
            from += 4 + length;
        }
        plain = new Slice(source, at, end);
        return value - first;
    }

    private static int lengthAt(byte[] source, int at, int end) {
        int length = Bytes.getInt(source, at);
        MalformedException.check(length >= 0 && length <= end - at - 4, "a value runs past the end of its page");
        return length;
    }

    private void reserve(long length) {
        if (length + Slice.PADDING > bytes.length) {
            // Growing by half keeps a column that spans many small pages from being copied for each of them.
            long grown = Math.min(budgetBytes, bytes.length + bytes.length / 2L);
            bytes = Arrays.copyOf(bytes, Columns.checkLength(Math.max(length, grown) + Slice.PADDING));
        }
    }

    @Override
    Column finish(int rows, int[] rowOfValue) {
        boolean[] nulls = size == rows ? null : PresentValues.nullsExcept(rowOfValue, size, rows);
        int[] spread = codesOrOffsets;
        if (coded || (size == 0 && runs != null && requireNonNull(dictionary).size() > 0)) {
            for (int value = size - 1; nulls != null && value >= 0; value--) {
                int code = spread[value];
                spread[value] = 0;
                spread[rowOfValue[value]] = code;
            }
            return new DictionaryColumn(rows, spread, requireNonNull(dictionary), nulls);
        }
        for (int row = rows - 1, left = size; nulls != null && row >= left; row--) {
            spread[row + 1] = spread[left];
            left -= nulls[row] ? 0 : 1;
        }
        return new BytesColumn(rows, bytes, spread, nulls);
    }
}
