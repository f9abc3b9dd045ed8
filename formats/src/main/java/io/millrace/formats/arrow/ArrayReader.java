package io.millrace.formats.arrow;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.MalformedException;
import io.millrace.formats.arrow.StoredField.Layout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One field of a record batch, read as columns in the order of its rows. Rows may be passed over. */
final class ArrayReader {
    private static final int MAX_INLINE_BYTES = 12;

    private final StoredField field;
    private final long length;
    private final boolean hasNulls;
    private final List<BufferWindow> buffers;
    private final List<ArrayReader> children;
    private final Body.Dictionaries dictionaries;

    ArrayReader(
            StoredField field,
            long length,
            boolean hasNulls,
            List<BufferWindow> buffers,
            List<ArrayReader> children,
            Body.Dictionaries dictionaries) {
        this.field = field;
        this.length = length;
        this.hasNulls = hasNulls;
        this.buffers = buffers;
        this.children = children;
        this.dictionaries = dictionaries;
    }

    /** About the heap that these rows would take; or less, once that is too much for a batch. */
    long heapBytes(long from, long size) throws IOException {
        long own = 8 * size;
        if (own > Batch.TARGET_BYTES || size == 0) {
            return own;
        }
        switch (field.layout()) {
            case FIXED_BYTES -> own += field.width() * size;
            case VIEWS -> {
                ByteBuffer views = values(field.width(), from, size);
                for (int row = 0; row < size; row++) {
                    own += views.getInt(field.width() * row);
                }
            }
            case BYTES, LIST, FIXED_LIST, STRUCT -> {
                long[] offsets = offsets(from, (int) size);
                long count = offsets[(int) size] - offsets[0];
                own += field.layout() == Layout.BYTES ? count : 0;
                for (ArrayReader child : children) {
                    own += child.heapBytes(offsets[0], count);
                }
            }
            case CODED -> {
                // Codes are small, but whoever receives them may spell them out.
                Column values = dictionaries.of(field);
                own += size * (values.valueBytes(0, values.size()) / Math.max(1, values.size()));
            }
            default -> {}
        }
        return own;
    }

    Column read(long from, int size) throws IOException {
        if (size == 0 || field.layout() == Layout.NULL) {
            return Columns.allNull(field.type(), size);
        }
        MalformedException.check(from >= 0 && from <= length - size, "a column has too few values");
        boolean[] nulls = hasNulls ? clearBits(buffers.get(0), from, size) : null;
        return switch (field.layout()) {
            case BITS -> booleans(from, size, nulls);
            case BYTES, FIXED_BYTES -> bytes(from, size, nulls);
            case VIEWS -> views(from, size, nulls);
            case LIST, FIXED_LIST, STRUCT -> nested(from, size, nulls);
            case CODED -> coded(from, size, nulls);
            default -> Numbers.decode(field, values(field.width(), from, size), size, nulls);
        };
    }

    private ByteBuffer values(int width, long from, long size) throws IOException {
        return buffers.get(1).slice(from * width, size * width);
    }

    private static boolean[] clearBits(BufferWindow buffer, long from, int size) throws IOException {
        int skipped = (int) (from & 7);
        ByteBuffer bits = buffer.slice(from >> 3, (skipped + size + 7L) >> 3);
        boolean[] clear = new boolean[size];
        for (int row = 0, bit = skipped; row < size; row++, bit++) {
            clear[row] = ((bits.get(bit >> 3) >> (bit & 7)) & 1) == 0;
        }
        return clear;
    }

    private Column booleans(long from, int size, boolean @Nullable [] nulls) throws IOException {
        boolean[] clear = clearBits(buffers.get(1), from, size);
        long[] values = new long[size];
        for (int row = 0; row < size; row++) {
            values[row] = clear[row] ? 0 : 1;
        }
        return new LongColumn(size, values, nulls);
    }

    /** Where each row's bytes or child rows start, and where the last one's end. */
    private long[] offsets(long from, int size) throws IOException {
        if (field.layout() == Layout.BYTES || field.layout() == Layout.LIST) {
            long[] offsets = Numbers.signed(values(field.width(), from, size + 1L), field.width(), size + 1);
            for (int row = 0; row < size; row++) {
                MalformedException.check(
                        offsets[row] >= 0 && offsets[row] <= offsets[row + 1], "its offsets run backwards");
            }
            return offsets;
        }
        long step = field.layout() == Layout.STRUCT ? 1 : field.width();
        long[] offsets = new long[size + 1];
        for (int row = 0; row <= size; row++) {
            offsets[row] = (from + row) * step;
        }
        return offsets;
    }

    private static int[] fromZero(long[] offsets) {
        Columns.checkLength(offsets[offsets.length - 1] - offsets[0]);
        int[] shifted = new int[offsets.length];
        for (int row = 0; row < shifted.length; row++) {
            shifted[row] = (int) (offsets[row] - offsets[0]);
        }
        return shifted;
    }

    private Column bytes(long from, int size, boolean @Nullable [] nulls) throws IOException {
        long[] offsets = offsets(from, size);
        ByteBuffer stored = buffers.get(buffers.size() - 1).slice(offsets[0], offsets[size] - offsets[0]);
        byte[] bytes = new byte[stored.remaining()];
        stored.get(bytes);
        return new BytesColumn(size, bytes, fromZero(offsets), nulls);
    }

    /** A view is a length, then the value if it is short, or else its start, the number of its buffer and an offset. */
    private Column views(long from, int size, boolean @Nullable [] nulls) throws IOException {
        ByteBuffer views = values(field.width(), from, size);
        int[] offsets = new int[size + 1];
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        // Views point anywhere, so their buffers are read whole.
        @Nullable ByteBuffer[] data = new ByteBuffer[buffers.size() - 2];
        for (int row = 0; row < size; row++) {
            int at = field.width() * row;
            int count = nulls != null && nulls[row] ? 0 : views.getInt(at);
            ByteBuffer source = views;
            int start = at + 4;
            if (count > MAX_INLINE_BYTES) {
                int index = views.getInt(at + 8);
                ByteBuffer known = data[index];
                source = known != null ? known : buffers.get(2 + index).whole();
                data[index] = source;
                start = views.getInt(at + 12);
            }
            bytes.write(source.array(), source.arrayOffset() + start, count);
            offsets[row + 1] = bytes.size();
        }
        return new BytesColumn(size, bytes.toByteArray(), offsets, nulls);
    }

    private Column nested(long from, int size, boolean @Nullable [] nulls) throws IOException {
        long[] stored = offsets(from, size);
        int[] offsets = fromZero(stored);
        List<Column> columns = new ArrayList<>();
        for (ArrayReader child : children) {
            columns.add(child.read(stored[0], offsets[size]));
        }
        if (field.type().kind() == DataType.Kind.MAP) {
            columns = ((NestedColumn) columns.get(0)).children();
            MalformedException.check(columns.get(0).size() == offsets[size], "an entry of a map is null");
        }
        NestedColumn column = new NestedColumn(size, offsets, columns, nulls);
        return nulls == null ? column : withEmptyNulls(column);
    }

    /** In Arrow a null may own rows of the children, as a null struct always does. */
    private static NestedColumn withEmptyNulls(NestedColumn column) {
        int[] present = Columns.presentRows(column);
        NestedColumn kept = column.gather(present, 0, present.length);
        int[] offsets = new int[column.size() + 1];
        for (int row = 0, seen = 0; row < column.size(); row++) {
            seen += column.isNull(row) ? 0 : 1;
            offsets[row + 1] = kept.offsets()[seen];
        }
        return new NestedColumn(column.size(), offsets, kept.children(), column.nulls());
    }

    private Column coded(long from, int size, boolean @Nullable [] nulls) throws IOException {
        StoredField index = field.children().get(0);
        Column stored = Numbers.decode(index, values(index.width(), from, size), size, nulls);
        long[] storedCodes = ((LongColumn) stored).values();
        Column dictionary = dictionaries.of(field);
        int[] codes = new int[size];
        boolean[] absent = new boolean[size];
        boolean anyAbsent = false;
        for (int row = 0; row < size; row++) {
            if (!stored.isNull(row)) {
                MalformedException.check(
                        storedCodes[row] >= 0 && storedCodes[row] < dictionary.size(), "a code has no value");
                codes[row] = (int) storedCodes[row];
            }
            absent[row] = stored.isNull(row) || dictionary.isNull(codes[row]);
            anyAbsent |= absent[row];
        }
        if (dictionary.size() == 0) {
            return Columns.allNull(field.type(), size);
        }
        if (dictionary instanceof BytesColumn entries) {
            BytesColumn withoutNulls = entries.nulls() == null ? entries : entries.withNulls(null);
            return new DictionaryColumn(size, codes, withoutNulls, anyAbsent ? absent : null);
        }
        Column values = dictionary.gather(codes, 0, size).withNulls(anyAbsent ? absent : null);
        return values instanceof NestedColumn nested ? withEmptyNulls(nested) : values;
    }
}
