package io.millrace.columnar.block;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.batch.PresentValues;
import io.millrace.columnar.batch.WideColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes what {@link BlockEncoder} wrote. One decoder serves one stream of blocks, on one thread. */
public final class BlockDecoder {
    private static final int REMEMBERED_DICTIONARIES = 256;

    /** Equal dictionaries become one object, so that work cached on a dictionary lasts across blocks. */
    private final Map<ByteBuffer, BytesColumn> dictionaries = new HashMap<>();

    private byte[] inflated = new byte[0];
    private byte[] source = inflated;
    private int at;

    /** The batch shares nothing with {@code block}. */
    public Batch decode(byte[] block) {
        int rows = Bytes.getInt(block, 0);
        int columnCount = Bytes.getInt(block, Integer.BYTES);
        List<Column> columns = new ArrayList<>(columnCount);
        int segment = 2 * Integer.BYTES;
        for (int column = 0; column < columnCount; column++) {
            int storedLength = Bytes.getInt(block, segment);
            int rawLength = Bytes.getInt(block, segment + Integer.BYTES);
            segment += 2 * Integer.BYTES;
            if (storedLength == rawLength) {
                source = block;
                at = segment;
            } else {
                if (inflated.length < rawLength + BlockLayout.PADDING) {
                    inflated = new byte[rawLength + rawLength / 4 + BlockLayout.PADDING];
                }
                BlockLayout.Lz4.DECOMPRESSOR.decompress(block, segment, storedLength, inflated, 0, rawLength);
                source = inflated;
                at = 0;
            }
            columns.add(readColumn(rows));
            segment += storedLength;
        }
        return new Batch(rows, columns);
    }

    private Column readColumn(int rows) {
        byte form = source[at++];
        boolean[] nulls = source[at++] == 0 ? null : readNulls(rows);
        return switch (form) {
            case BlockLayout.LONGS -> new LongColumn(rows, readNumbers(rows), nulls);
            case BlockLayout.WIDE -> new WideColumn(rows, readNumbers(rows), readNumbers(rows), nulls).narrowed();
            case BlockLayout.BYTES -> readStrings(rows, nulls);
            case BlockLayout.DICTIONARY -> readCoded(rows, nulls);
            case BlockLayout.NESTED -> readNested(rows, nulls);
            case BlockLayout.SPARSE -> readSparse(rows);
            default -> throw new IllegalStateException("unknown column form " + form);
        };
    }

    private boolean @Nullable [] readNulls(int rows) {
        boolean[] nulls = new boolean[rows];
        int any = 0;
        for (int row = 0; row < rows; row++) {
            nulls[row] = source[at + row] != 0;
            any |= source[at + row];
        }
        at += rows;
        return any == 0 ? null : nulls;
    }

    private BytesColumn readStrings(int rows, boolean @Nullable [] nulls) {
        int[] offsets = readOffsets(rows);
        byte[] bytes = Arrays.copyOfRange(source, at, at + offsets[rows]);
        at += bytes.length;
        return new BytesColumn(rows, bytes, offsets, nulls);
    }

    private DictionaryColumn readCoded(int rows, boolean @Nullable [] nulls) {
        int start = at;
        BytesColumn dictionary = readStrings(readInt(), null);
        if (at - start <= 16 * 1024) {
            if (dictionaries.size() == REMEMBERED_DICTIONARIES) {
                dictionaries.clear();
            }
            BytesColumn equal =
                    dictionaries.putIfAbsent(ByteBuffer.wrap(Arrays.copyOfRange(source, start, at)), dictionary);
            dictionary = equal == null ? dictionary : equal;
        }
        return new DictionaryColumn(rows, readInts(rows), dictionary, nulls);
    }

    private Column readSparse(int rows) {
        int[] present = readInts(readInt());
        return new PresentValues(present, readColumn(present.length)).spread(rows);
    }

    private int[] readInts(int count) {
        long[] widened = readNumbers(count);
        int[] values = new int[count];
        for (int i = 0; i < count; i++) {
            values[i] = (int) widened[i];
        }
        return values;
    }

    private NestedColumn readNested(int rows, boolean @Nullable [] nulls) {
        int[] offsets = readOffsets(rows);
        List<Column> children = new ArrayList<>();
        for (int remaining = readInt(); remaining > 0; remaining--) {
            children.add(readColumn(offsets[rows]));
        }
        return new NestedColumn(rows, offsets, children, nulls);
    }

    private int[] readOffsets(int rows) {
        long[] lengths = readNumbers(rows);
        int[] offsets = new int[rows + 1];
        int end = 0;
        for (int row = 0; row < rows; row++) {
            end += (int) lengths[row];
            offsets[row + 1] = end;
        }
        return offsets;
    }

    private long[] readNumbers(int count) {
        byte[] bytes = source;
        long base = Bytes.getLong(bytes, at);
        int width = bytes[at + Long.BYTES];
        int start = at + Long.BYTES + 1;
        long mask = width == Long.BYTES ? -1 : (1L << (Byte.SIZE * width)) - 1;
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
            values[i] = base + (Bytes.getLong(bytes, start + i * width) & mask);
        }
        at = start + count * width;
        return values;
    }

    private int readInt() {
        at += Integer.BYTES;
        return Bytes.getInt(source, at - Integer.BYTES);
    }
}
