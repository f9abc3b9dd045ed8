package io.millrace.columnar.block;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.batch.WideColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes runs of rows as self-contained blocks. One encoder serves one stream of batches, on one thread. */
public final class BlockEncoder {
    private static final int MAX_ROWS = 2 * Batch.TARGET_ROWS;
    private static final int COLUMN_OBJECT_BYTES = 64;
    private static final int MIN_COMPRESSED_BYTES = 1024;

    /** A column that did not shrink is stored as it is for this many blocks before the next try. */
    private static final int BLOCKS_BETWEEN_TRIES = 64;

    private byte[] block = new byte[4096];
    private int length;
    private long decodedBytes;
    private byte[] compressed = new byte[0];
    private long[] numbers = new long[0];
    private int[] blocksUntilTry = new int[0];

    /** Hands the batch to the sink as one or more blocks of bounded size. */
    void encode(Batch batch, BlockSink sink) throws IOException {
        List<Encodable> columns = new ArrayList<>(batch.columns().size());
        for (Column column : batch.columns()) {
            columns.add(new Encodable.Whole(column));
        }
        encode(columns, 0, batch.size(), 0, sink);
    }

    /** Hands the rows to the sink as one or more blocks of bounded size. */
    public void encode(List<Encodable> columns, int from, int to, int bucket, BlockSink sink) throws IOException {
        int rows = to - from;
        long bytes = 0;
        for (int column = 0; rows > 0 && rows <= MAX_ROWS && column < columns.size(); column++) {
            bytes += decodedBytes(columns.get(column), from, to);
        }
        if (rows > MAX_ROWS || (rows > 1 && bytes > Batch.TARGET_BYTES)) {
            int middle = from + (rows > MAX_ROWS ? (rows / MAX_ROWS + 1) / 2 * MAX_ROWS : rows / 2);
            encode(columns, from, middle, bucket, sink);
            encode(columns, middle, to, bucket, sink);
        } else if (rows > 0) {
            writeBlock(columns, from, to, sink.wantsCompression());
            decodedBytes += bytes;
            sink.accept(bucket, block, length);
        }
    }

    /** The heap that the blocks so far will take once decoded. */
    public long decodedBytes() {
        return decodedBytes;
    }

    private static long decodedBytes(Encodable source, int from, int to) {
        if (source instanceof Encodable.Sparse sparse) {
            int first = sparse.valuesBefore(from);
            int end = sparse.valuesBefore(to);
            return decodedBytes(sparse.values(), first, end)
                    + bytesUnderNull(sparse.values()) * (to - from - (end - first))
                    + (to - from);
        }
        if (source instanceof Encodable.Scattered strings) {
            return COLUMN_OBJECT_BYTES
                    + (strings.nulls() == null ? 4L : 5L) * (to - from)
                    + (strings.offsets()[to] - strings.offsets()[from]);
        }
        return decodedBytes(((Encodable.Whole) source).column(), from, to);
    }

    private static long bytesUnderNull(Encodable values) {
        Column column = values instanceof Encodable.Whole whole ? whole.column() : null;
        return column instanceof WideColumn ? 16 : column instanceof LongColumn ? 8 : 4;
    }

    private static long decodedBytes(Column column, int from, int to) {
        long bytes = COLUMN_OBJECT_BYTES + (column.nulls() == null ? 0L : to - from);
        if (column instanceof NestedColumn nested) {
            for (Column child : nested.children()) {
                bytes += decodedBytes(child, nested.offsets()[from], nested.offsets()[to]);
            }
            return bytes + 4L * (to - from);
        }
        if (!(column instanceof DictionaryColumn coded)) {
            return bytes + column.valueBytes(from, to);
        }
        BytesColumn dictionary = coded.dictionary();
        return keepsCodes(coded, to - from)
                ? bytes + coded.valueBytes(from, to) + dictionary.valueBytes(0, dictionary.size())
                : bytes + coded.expandedBytes(from, to);
    }

    /** Each block carries its whole dictionary, which pays only when that is small beside the rows. */
    private static boolean keepsCodes(DictionaryColumn coded, int rows) {
        BytesColumn dictionary = coded.dictionary();
        return dictionary.size() <= rows / 2 && dictionary.valueBytes(0, dictionary.size()) <= 64L * rows;
    }

    private void writeBlock(List<Encodable> sources, int from, int to, boolean compresses) {
        int columns = sources.size();
        if (blocksUntilTry.length < columns) {
            blocksUntilTry = new int[columns];
        }
        length = 0;
        writeInt(to - from);
        writeInt(columns);
        for (int column = 0; column < columns; column++) {
            int header = reserve(2 * Integer.BYTES);
            int start = length;
            write(sources.get(column), from, to);
            int rawLength = length - start;
            if (compresses && rawLength >= MIN_COMPRESSED_BYTES && --blocksUntilTry[column] < 0) {
                blocksUntilTry[column] = compress(start) ? 0 : BLOCKS_BETWEEN_TRIES;
            }
            Bytes.putInt(block, header, length - start);
            Bytes.putInt(block, header + Integer.BYTES, rawLength);
        }
        reserve(BlockLayout.PADDING);
    }

    /** Replaces the bytes from {@code start} with their compressed form if that saves a quarter. */
    private boolean compress(int start) {
        int rawLength = length - start;
        int bound = BlockLayout.Lz4.COMPRESSOR.maxCompressedLength(rawLength);
        if (compressed.length < bound) {
            compressed = new byte[bound];
        }
        int storedLength = BlockLayout.Lz4.COMPRESSOR.compress(block, start, rawLength, compressed, 0, bound);
        if (storedLength > rawLength - rawLength / 4) {
            return false;
        }
        System.arraycopy(compressed, 0, block, start, storedLength);
        length = start + storedLength;
        return true;
    }

    private void write(Encodable source, int from, int to) {
        if (source instanceof Encodable.Sparse sparse) {
            writeSparse(sparse, from, to);
        } else if (source instanceof Encodable.Scattered strings) {
            writeScattered(strings, from, to);
        } else {
            writeColumn(((Encodable.Whole) source).column(), from, to);
        }
    }

    private void writeSparse(Encodable.Sparse sparse, int from, int to) {
        int first = sparse.valuesBefore(from);
        int count = sparse.valuesBefore(to) - first;
        if (count < to - from) {
            writeHeader(BlockLayout.SPARSE, null, from, to);
            writeInt(count);
            writeInts(sparse.rows(), first, count, from);
        }
        write(sparse.values(), first, first + count);
    }

    private void writeScattered(Encodable.Scattered strings, int from, int to) {
        int[] offsets = strings.offsets();
        writeHeader(BlockLayout.BYTES, strings.nulls(), from, to);
        writeLengths(offsets, from, to);
        int shift = reserve(offsets[to] - offsets[from]) - offsets[from];
        for (int row = from; row < to; row++) {
            int bytes = offsets[row + 1] - offsets[row];
            System.arraycopy(strings.arrays()[row], strings.starts()[row], block, offsets[row] + shift, bytes);
        }
    }

    private void writeColumn(Column column, int from, int to) {
        if (column instanceof LongColumn longs) {
            writeHeader(BlockLayout.LONGS, column.nulls(), from, to);
            writeNumbers(longs.values(), from, to);
        } else if (column instanceof WideColumn wide) {
            writeHeader(BlockLayout.WIDE, column.nulls(), from, to);
            writeNumbers(wide.high(), from, to);
            writeNumbers(wide.low(), from, to);
        } else if (column instanceof BytesColumn plain) {
            writeHeader(BlockLayout.BYTES, column.nulls(), from, to);
            writeStrings(plain, from, to);
        } else if (column instanceof NestedColumn nested) {
            writeHeader(BlockLayout.NESTED, column.nulls(), from, to);
            writeLengths(nested.offsets(), from, to);
            writeInt(nested.children().size());
            for (Column child : nested.children()) {
                writeColumn(child, nested.offsets()[from], nested.offsets()[to]);
            }
        } else {
            writeCoded((DictionaryColumn) column, from, to);
        }
    }

    private void writeCoded(DictionaryColumn coded, int from, int to) {
        int rows = to - from;
        int[] codes = coded.codes();
        if (!keepsCodes(coded, rows)) {
            writeHeader(BlockLayout.BYTES, coded.nulls(), from, to);
            writeStrings(coded.dictionary().gather(codes, from, to), 0, rows);
            return;
        }
        writeHeader(BlockLayout.DICTIONARY, coded.nulls(), from, to);
        writeInt(coded.dictionary().size());
        writeStrings(coded.dictionary(), 0, coded.dictionary().size());
        writeInts(codes, from, rows, 0);
    }

    private void writeInts(int[] values, int from, int count, long origin) {
        long[] widened = scratchNumbers(count);
        for (int i = 0; i < count; i++) {
            widened[i] = values[from + i] - origin;
        }
        writeNumbers(widened, 0, count);
    }

    private void writeHeader(byte form, boolean @Nullable [] nulls, int from, int to) {
        int at = reserve(nulls == null ? 2 : 2 + to - from);
        block[at] = form;
        block[at + 1] = (byte) (nulls == null ? 0 : 1);
        if (nulls != null) {
            for (int row = from; row < to; row++) {
                block[at + 2 + row - from] = (byte) (nulls[row] ? 1 : 0);
            }
        }
    }

    private void writeStrings(BytesColumn strings, int from, int to) {
        int[] offsets = strings.offsets();
        writeLengths(offsets, from, to);
        int bytes = offsets[to] - offsets[from];
        int at = reserve(bytes);
        System.arraycopy(strings.bytes(), offsets[from], block, at, bytes);
    }

    private void writeLengths(int[] offsets, int from, int to) {
        long[] lengths = scratchNumbers(to - from);
        for (int row = from; row < to; row++) {
            lengths[row - from] = (long) offsets[row + 1] - offsets[row];
        }
        writeNumbers(lengths, 0, to - from);
    }

    private void writeNumbers(long[] values, int from, int to) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
        }
        int width = (Long.SIZE + 7 - Long.numberOfLeadingZeros(max - min)) / Byte.SIZE;
        int at = reserve(Long.BYTES + 1 + (long) width * (to - from));
        byte[] target = block;
        Bytes.putLong(target, at, min);
        target[at + Long.BYTES] = (byte) width;
        at += Long.BYTES + 1;
        for (int i = from; width > 0 && i < to; i++, at += width) {
            Bytes.putLong(target, at, values[i] - min);
        }
    }

    private long[] scratchNumbers(int count) {
        if (numbers.length < count) {
            numbers = new long[count];
        }
        return numbers;
    }

    private void writeInt(int value) {
        int at = reserve(Integer.BYTES);
        Bytes.putInt(block, at, value);
    }

    /** Returns where the new bytes start. It may replace {@link #block}. */
    private int reserve(long bytes) {
        int start = length;
        long needed = start + bytes + BlockLayout.PADDING;
        if (needed > block.length) {
            block = Arrays.copyOf(block, Columns.checkLength(needed + needed / 2));
        }
        length += (int) bytes;
        return start;
    }
}
