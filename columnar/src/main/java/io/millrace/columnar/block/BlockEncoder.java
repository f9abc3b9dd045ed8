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
import java.util.Arrays;
import java.util.List;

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

    /** Hands the rows to the sink as one or more blocks of bounded size. */
    public void encode(Batch batch, int from, int to, int bucket, BlockSink sink) throws IOException {
        int rows = to - from;
        long bytes = rows > MAX_ROWS ? Long.MAX_VALUE : decodedBytes(batch.columns(), from, to);
        if (rows > 1 && bytes > Batch.TARGET_BYTES) {
            int middle = from + (rows > MAX_ROWS ? (rows / MAX_ROWS + 1) / 2 * MAX_ROWS : rows / 2);
            encode(batch, from, middle, bucket, sink);
            encode(batch, middle, to, bucket, sink);
        } else if (rows > 0) {
            writeBlock(batch, from, to);
            decodedBytes += bytes;
            sink.accept(bucket, block, length);
        }
    }

    /** The heap that the blocks so far will take once decoded. */
    public long decodedBytes() {
        return decodedBytes;
    }

    private static long decodedBytes(List<Column> columns, int from, int to) {
        long bytes = 0;
        for (Column column : columns) {
            bytes += COLUMN_OBJECT_BYTES + (column.nulls() == null ? 0L : to - from);
            if (column instanceof NestedColumn nested) {
                bytes += 4L * (to - from)
                        + decodedBytes(nested.children(), nested.offsets()[from], nested.offsets()[to]);
            } else if (!(column instanceof DictionaryColumn coded)) {
                bytes += column.valueBytes(from, to);
            } else if (keepsCodes(coded, to - from)) {
                bytes += coded.valueBytes(from, to)
                        + coded.dictionary().valueBytes(0, coded.dictionary().size());
            } else {
                bytes += coded.expandedBytes(from, to);
            }
        }
        return bytes;
    }

    /** Each block carries its whole dictionary, which pays only when that is small beside the rows. */
    private static boolean keepsCodes(DictionaryColumn coded, int rows) {
        BytesColumn dictionary = coded.dictionary();
        return dictionary.size() <= rows / 2 && dictionary.valueBytes(0, dictionary.size()) <= 64L * rows;
    }

    private void writeBlock(Batch batch, int from, int to) {
        int columns = batch.columns().size();
        if (blocksUntilTry.length < columns) {
            blocksUntilTry = new int[columns];
        }
        length = 0;
        writeInt(to - from);
        writeInt(columns);
        for (int column = 0; column < columns; column++) {
            int header = reserve(2 * Integer.BYTES);
            int start = length;
            writeColumn(batch.column(column), from, to);
            int rawLength = length - start;
            if (rawLength >= MIN_COMPRESSED_BYTES && --blocksUntilTry[column] < 0) {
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

    private void writeColumn(Column column, int from, int to) {
        if (column instanceof LongColumn longs) {
            writeHeader(BlockLayout.LONGS, column, from, to);
            writeNumbers(longs.values(), from, to);
        } else if (column instanceof WideColumn wide) {
            writeHeader(BlockLayout.WIDE, column, from, to);
            writeNumbers(wide.high(), from, to);
            writeNumbers(wide.low(), from, to);
        } else if (column instanceof BytesColumn plain) {
            writeHeader(BlockLayout.BYTES, column, from, to);
            writeStrings(plain, from, to);
        } else if (column instanceof NestedColumn nested) {
            writeHeader(BlockLayout.NESTED, column, from, to);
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
            writeHeader(BlockLayout.BYTES, coded, from, to);
            writeStrings(coded.dictionary().gather(codes, from, to), 0, rows);
            return;
        }
        writeHeader(BlockLayout.DICTIONARY, coded, from, to);
        writeInt(coded.dictionary().size());
        writeStrings(coded.dictionary(), 0, coded.dictionary().size());
        long[] widened = scratchNumbers(rows);
        for (int i = 0; i < rows; i++) {
            widened[i] = codes[from + i];
        }
        writeNumbers(widened, 0, rows);
    }

    private void writeHeader(byte form, Column column, int from, int to) {
        boolean[] nulls = column.nulls();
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
