package io.millrace.formats.parquet.write;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** The finished pages of one column in one row group, and what the footer and the page indexes say of them. */
final class Chunk {
    /** Roughly the heap that describing a page takes. */
    static final int PAGE_ENTRY_BYTES = 256;

    private final Comparator<byte[]> order;
    private final List<DataPage> dataPages = new ArrayList<>();
    private PageStore.@Nullable Page dictionaryPage;

    /** {@code bounds} is null when all entries are, and when the values have none that every reader takes rightly. */
    record DataPage(
            PageStore.Page page,
            Encoding encoding,
            int rows,
            int entries,
            int nulls,
            @Nullable Bounds bounds) {}

    Chunk(Comparator<byte[]> order) {
        this.order = order;
    }

    void add(DataPage page) {
        dataPages.add(page);
    }

    void setDictionary(PageStore.Page page) {
        dictionaryPage = page;
    }

    int dataPageCount() {
        return dataPages.size();
    }

    /** In the order of the file. */
    List<PageStore.Page> pages() {
        List<PageStore.Page> pages = new ArrayList<>();
        if (dictionaryPage != null) {
            pages.add(dictionaryPage);
        }
        for (DataPage data : dataPages) {
            pages.add(data.page());
        }
        return pages;
    }

    /** All but the type, path and codec, for a chunk that starts at {@code position}. */
    ColumnMetaData metadata(long position) {
        long entries = 0;
        int codedPages = 0;
        for (DataPage data : dataPages) {
            entries += data.entries();
            codedPages += data.encoding() == Encoding.RLE_DICTIONARY ? 1 : 0;
        }
        long storedBytes = 0;
        long uncompressedBytes = 0;
        for (PageStore.Page page : pages()) {
            storedBytes += page.storedBytes();
            uncompressedBytes += page.uncompressedBytes();
        }
        ColumnMetaData metadata = new ColumnMetaData()
                .setNum_values(entries)
                .setTotal_compressed_size(storedBytes)
                .setTotal_uncompressed_size(uncompressedBytes)
                .setData_page_offset(dataStart(position))
                .setStatistics(statistics());
        metadata.addToEncodings(Encoding.PLAIN);
        metadata.addToEncodings(Encoding.RLE);
        if (dictionaryPage != null) {
            metadata.setDictionary_page_offset(position);
            metadata.addToEncodings(Encoding.RLE_DICTIONARY);
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
            metadata.addToEncoding_stats(
                    new PageEncodingStats(PageType.DATA_PAGE, Encoding.RLE_DICTIONARY, codedPages));
        }
        if (codedPages < dataPages.size()) {
            metadata.addToEncoding_stats(
                    new PageEncodingStats(PageType.DATA_PAGE, Encoding.PLAIN, dataPages.size() - codedPages));
        }
        return metadata;
    }

    private long dataStart(long position) {
        return position + (dictionaryPage == null ? 0 : dictionaryPage.storedBytes());
    }

    private Statistics statistics() {
        long nulls = 0;
        Bounds all = null;
        for (DataPage data : dataPages) {
            nulls += data.nulls();
            Bounds bounds = data.bounds();
            if (bounds != null) {
                all = all == null ? bounds : all.union(bounds, order);
            }
        }
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (all != null && isBounded()) {
            statistics.setMin_value(all.min()).setIs_min_value_exact(all.minExact());
            statistics.setMax_value(all.max()).setIs_max_value_exact(all.maxExact());
        }
        return statistics;
    }

    private boolean isBounded() {
        for (DataPage data : dataPages) {
            if (data.bounds() == null && data.nulls() < data.entries()) {
                return false;
            }
        }
        return true;
    }

    /** Null unless every page with values has bounds. */
    @Nullable
    ColumnIndex columnIndex() {
        if (!isBounded()) {
            return null;
        }
        ColumnIndex index = new ColumnIndex();
        boolean ascending = true;
        boolean descending = true;
        Bounds previous = null;
        for (DataPage data : dataPages) {
            Bounds bounds = data.bounds();
            index.addToNull_pages(bounds == null);
            index.addToNull_counts(data.nulls());
            index.addToMin_values(ByteBuffer.wrap(bounds == null ? new byte[0] : bounds.min()));
            index.addToMax_values(ByteBuffer.wrap(bounds == null ? new byte[0] : bounds.max()));
            if (bounds != null && previous != null) {
                int minStep = order.compare(bounds.min(), previous.min());
                int maxStep = order.compare(bounds.max(), previous.max());
                ascending &= minStep >= 0 && maxStep >= 0;
                descending &= minStep <= 0 && maxStep <= 0;
            }
            previous = bounds == null ? previous : bounds;
        }
        return index.setBoundary_order(
                ascending ? BoundaryOrder.ASCENDING : descending ? BoundaryOrder.DESCENDING : BoundaryOrder.UNORDERED);
    }

    OffsetIndex offsetIndex(long position) {
        OffsetIndex index = new OffsetIndex();
        long offset = dataStart(position);
        long firstRow = 0;
        for (DataPage data : dataPages) {
            index.addToPage_locations(new PageLocation(offset, data.page().storedBytes(), firstRow));
            offset += data.page().storedBytes();
            firstRow += data.rows();
        }
        return index;
    }
}
