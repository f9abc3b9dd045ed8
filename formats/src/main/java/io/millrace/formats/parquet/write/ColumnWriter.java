package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one column into pages. A chunk starts with a dictionary and goes on in PLAIN once that is full, or from its
 * start if the first page shows no gain. That is parquet-java's rule too, so sizes stay close to Spark's.
 */
final class ColumnWriter {
    private static final int[] NONE = new int[0];

    private final ValueEncoder encoder;
    private final ColumnLimits limits;
    private final PageStore store;
    /** The open page's values. Its levels go in front of them when it ends. */
    private final ByteBuilder page;

    private final ByteBuilder encodedLevels = new ByteBuilder(4);
    private Chunk chunk;
    private ValueEncoder.@Nullable Dictionary dictionary;
    private boolean dictionaryUsed;

    private int[] ids = NONE;
    /** One for a value and zero for a null. Filled only from the page's first null on. */
    private int[] levels = NONE;

    private int rows;
    private int values;
    private long plainBytes;

    ColumnWriter(DataType type, ColumnLimits limits, PageStore store) {
        this.limits = limits;
        this.store = store;
        encoder = ValueEncoder.of(type);
        page = new ByteBuilder(4 + HybridEncoder.maxBytes(limits.pageRows(), 1));
        chunk = new Chunk(encoder);
        dictionary = encoder.newDictionary(limits.dictionaryHeapBytes());
    }

    /** The most that these rows can add to the row group: each might be a new dictionary entry, an id and a level. */
    long maxBytes(Column column, int from, int to) {
        return encoder.plainBytes(column, from, to) + 4L * (to - from);
    }

    /** The most that this column holds of the row group outside the page store. */
    long pendingBytes() {
        return plainBytes + 4L * rows + dictionaryBytes() + (long) Chunk.PAGE_ENTRY_BYTES * chunk.dataPageCount();
    }

    private long dictionaryBytes() {
        if (dictionary == null) {
            return 0;
        }
        Column entries = dictionary.entries();
        return encoder.plainBytes(entries, 0, entries.size());
    }

    void write(Column column, int from, int to) throws IOException {
        for (int start = from; start < to; ) {
            int end = start + Math.min(to - start, limits.pageRows() - rows);
            long bytes = encoder.plainBytes(column, start, end);
            while (bytes > limits.pageBytes() && end - start > 1) {
                end = (start + end) >>> 1;
                bytes = encoder.plainBytes(column, start, end);
            }
            addRows(column, start, end, bytes);
            if (dictionary != null
                    && (dictionaryBytes() > limits.dictionaryBytes()
                            || dictionary.retainedBytes() > limits.dictionaryHeapBytes())) {
                endPage();
                endDictionary();
            } else if (rows == limits.pageRows() || plainBytes >= limits.pageBytes()) {
                endPage();
            }
            start = end;
        }
    }

    private void addRows(Column column, int from, int to, long bytes) {
        boolean[] nulls = column.nulls();
        int count = to - from;
        int[] present = NONE;
        int presentCount = count;
        if (nulls != null) {
            present = new int[count];
            presentCount = findPresent(nulls, from, to, present);
        }
        if (presentCount < count || values < rows) {
            addLevels(nulls, from, to);
        }
        rows += count;
        if (presentCount == count) {
            addValues(column, from, to, bytes);
        } else if (presentCount > 0) {
            Column dense = column.withNulls(null).gather(present, 0, presentCount);
            addValues(dense, 0, presentCount, encoder.plainBytes(dense, 0, presentCount));
        }
    }

    private static int findPresent(boolean[] nulls, int from, int to, int[] present) {
        int count = 0;
        for (int row = from; row < to; row++) {
            present[count] = row;
            count += nulls[row] ? 0 : 1;
        }
        return count;
    }

    private void addLevels(boolean @Nullable [] nulls, int from, int to) {
        if (levels.length == 0) {
            levels = new int[limits.pageRows()];
        }
        if (values == rows) {
            Arrays.fill(levels, 0, rows, 1);
        }
        for (int row = from; row < to; row++) {
            levels[rows + row - from] = nulls != null && nulls[row] ? 0 : 1;
        }
    }

    private void addValues(Column column, int from, int to, long bytes) {
        if (dictionary == null) {
            encoder.writePlain(column, from, to, page);
        } else {
            if (ids.length == 0) {
                ids = new int[limits.pageRows()];
            }
            dictionary.encode(column, from, to, ids, values);
        }
        values += to - from;
        plainBytes += bytes;
    }

    private void endPage() throws IOException {
        if (rows == 0) {
            return;
        }
        Encoding encoding = dictionary == null || values == 0 ? Encoding.PLAIN : writeIds(dictionary.entries());
        int start = prependLevels();
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE));
        PageStore.Page stored = store.add(header, page.bytes(), start, page.end() - start);
        chunk.add(new Chunk.DataPage(stored, encoding, rows, rows - values, values == 0 ? null : encoder.endPage()));
        page.clear(3 * limits.pageBytes());
        rows = 0;
        values = 0;
        plainBytes = 0;
    }

    private Encoding writeIds(Column entries) {
        int width = 32 - Integer.numberOfLeadingZeros(Math.max(1, entries.size() - 1));
        page.write(width);
        HybridEncoder.encode(ids, values, width, page);
        if (dictionaryUsed || page.size() + dictionaryBytes() < plainBytes) {
            dictionaryUsed = true;
            return Encoding.RLE_DICTIONARY;
        }
        dictionary = null;
        page.clear();
        encoder.writePlain(entries.gather(ids, 0, values), 0, values, page);
        return Encoding.PLAIN;
    }

    /** Returns where the page now starts. */
    private int prependLevels() {
        encodedLevels.clear();
        if (values == rows) {
            HybridEncoder.encodeRun(1, rows, 1, encodedLevels);
        } else {
            HybridEncoder.encode(levels, rows, 1, encodedLevels);
        }
        Bytes.putInt(encodedLevels.bytes(), 0, encodedLevels.size());
        int start = page.start() - encodedLevels.end();
        System.arraycopy(encodedLevels.bytes(), 0, page.bytes(), start, encodedLevels.end());
        return start;
    }

    private void endDictionary() throws IOException {
        if (dictionary != null && dictionaryUsed) {
            Column entries = dictionary.entries();
            encoder.writePlain(entries, 0, entries.size(), page);
            // The entries are no page's values.
            encoder.endPage();
            PageHeader header = new PageHeader()
                    .setType(PageType.DICTIONARY_PAGE)
                    .setDictionary_page_header(new DictionaryPageHeader(entries.size(), Encoding.PLAIN));
            chunk.setDictionary(store.add(header, page.bytes(), page.start(), page.size()));
            page.clear(3 * limits.pageBytes());
        }
        dictionary = null;
        dictionaryUsed = false;
    }

    Chunk endChunk() throws IOException {
        endPage();
        endDictionary();
        Chunk ended = chunk;
        chunk = new Chunk(encoder);
        dictionary = encoder.newDictionary(limits.dictionaryHeapBytes());
        return ended;
    }
}
