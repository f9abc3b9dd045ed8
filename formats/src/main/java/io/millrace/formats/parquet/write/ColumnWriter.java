package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Column;
import java.io.IOException;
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

    private final ByteBuilder encodedLevels = new ByteBuilder(0);
    private final PageLevels levels;
    private Chunk chunk;
    private ValueEncoder.@Nullable Dictionary dictionary;
    private boolean dictionaryUsed;

    private int[] ids = NONE;
    private int rows;
    private int values;
    private long plainBytes;

    ColumnWriter(ParquetSchema.Primitive primitive, ColumnLimits limits, PageStore store) {
        this.limits = limits;
        this.store = store;
        encoder = ValueEncoder.of(primitive.type());
        levels = new PageLevels(primitive, limits.pageRows());
        page = new ByteBuilder(4 + HybridEncoder.maxBytes(limits.pageRows(), 1));
        chunk = new Chunk(encoder);
        dictionary = encoder.newDictionary(limits.dictionaryHeapBytes());
    }

    /** The most that these rows can add to the row group: each might be a new dictionary entry, an id and a level. */
    long maxBytes(Leaf leaf, int from, int to) {
        return plainBytes(leaf, from, to) + 4L * leaf.entries(from, to);
    }

    private long plainBytes(Leaf leaf, int from, int to) {
        return encoder.plainBytes(leaf.values(), leaf.firstValue(from), leaf.firstValue(to));
    }

    /** The most that this column holds of the row group outside the page store. */
    long pendingBytes() {
        return plainBytes
                + 4L * levels.entries()
                + dictionaryBytes()
                + (long) Chunk.PAGE_ENTRY_BYTES * chunk.dataPageCount();
    }

    private long dictionaryBytes() {
        if (dictionary == null) {
            return 0;
        }
        Column entries = dictionary.entries();
        return encoder.plainBytes(entries, 0, entries.size());
    }

    /** Pages end between rows, as their indexes require. */
    void write(Leaf leaf, int from, int to) throws IOException {
        for (int start = from; start < to; ) {
            int room = limits.pageRows() - levels.entries();
            int end = start + Math.min(to - start, room);
            while (leaf.entries(start, end) > room && end - start > 1) {
                end = (start + end) >>> 1;
            }
            long bytes = plainBytes(leaf, start, end);
            while (bytes > limits.pageBytes() && end - start > 1) {
                end = (start + end) >>> 1;
                bytes = plainBytes(leaf, start, end);
            }
            Leaf.Nesting nesting = leaf.nesting();
            if (nesting == null) {
                addFlat(leaf.values(), start, end, bytes);
            } else {
                levels.addNested(nesting, leaf.firstEntry(start), leaf.entries(start, end));
                addValues(leaf.values(), leaf.firstValue(start), leaf.firstValue(end), bytes);
            }
            rows += end - start;
            if (dictionary != null
                    && (dictionaryBytes() > limits.dictionaryBytes()
                            || dictionary.retainedBytes() > limits.dictionaryHeapBytes())) {
                endPage();
                endDictionary();
            } else if (levels.entries() >= limits.pageRows() || plainBytes >= limits.pageBytes()) {
                endPage();
            }
            start = end;
        }
    }

    private void addFlat(Column column, int from, int to, long bytes) {
        boolean[] nulls = column.nulls();
        int count = to - from;
        int[] present = NONE;
        int presentCount = count;
        if (nulls != null) {
            present = new int[count];
            presentCount = findPresent(nulls, from, to, present);
        }
        levels.addFlat(presentCount < count ? nulls : null, from, to);
        if (presentCount == count) {
            addValues(column, from, to, bytes);
        } else {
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

    private void addValues(Column column, int from, int to, long bytes) {
        if (from == to) {
            return;
        }
        if (dictionary == null) {
            encoder.writePlain(column, from, to, page);
        } else {
            ids = PageLevels.withRoom(ids, values + to - from, limits.pageRows());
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
        int entries = levels.entries();
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(entries, encoding, Encoding.RLE, Encoding.RLE));
        PageStore.Page stored = storeWithLevels(header);
        chunk.add(new Chunk.DataPage(
                stored, encoding, rows, entries, entries - values, values == 0 ? null : encoder.endPage()));
        page.clear(3 * limits.pageBytes());
        encodedLevels.clear(3 * limits.pageBytes());
        ids = PageLevels.released(ids, limits.pageRows());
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

    /** A flat column's levels always fit in front of its values, which saves copying those. */
    private PageStore.Page storeWithLevels(PageHeader header) throws IOException {
        levels.endPage(encodedLevels);
        int start = page.start() - encodedLevels.size();
        if (start < 0) {
            encodedLevels.write(page.bytes(), page.start(), page.size());
            return store.add(header, encodedLevels.bytes(), 0, encodedLevels.size());
        }
        System.arraycopy(encodedLevels.bytes(), 0, page.bytes(), start, encodedLevels.size());
        return store.add(header, page.bytes(), start, page.end() - start);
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
