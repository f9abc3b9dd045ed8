package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;

import io.millrace.columnar.type.DataType;
import io.millrace.formats.parquet.read.StoredColumn.Meaning;
import io.millrace.formats.parquet.read.StoredColumn.Physical;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * What the driver keeps of a chunk's metadata, in a fraction of the heap that the Thrift form takes.
 *
 * @param ordered whether the bounds in the column index follow the order of the column's type
 * @param columnIndexLength 0 if the chunk has no column index, or one that could tell no more than the zone
 * @param dictionaryBytes the stored size of a dictionary that holds all the values, or else 0
 * @param bloomFilterStart 0 if the chunk has no bloom filter
 */
record ChunkSummary(
        Chunk chunk,
        long decodedBytes,
        Zone zone,
        boolean ordered,
        long columnIndexStart,
        int columnIndexLength,
        long dictionaryBytes,
        long bloomFilterStart) {
    static ChunkSummary of(StoredColumn column, ColumnChunk source, @Nullable ColumnOrder order, Writer writer) {
        ColumnMetaData metadata = required(source.getMeta_data());
        long start = metadata.getData_page_offset();
        // Some writers put 0 for a dictionary that they do not have.
        if (metadata.getDictionary_page_offset() > 0 && metadata.getDictionary_page_offset() < start) {
            start = metadata.getDictionary_page_offset();
        }
        Chunk chunk = new Chunk(
                column,
                metadata.getNum_values(),
                start,
                metadata.getTotal_compressed_size(),
                metadata.getTotal_uncompressed_size(),
                source.getOffset_index_offset(),
                source.getOffset_index_length(),
                Codec.of(required(metadata.getCodec())));
        boolean ordered = isOrdered(column, order, writer);
        Zone zone = zone(column, metadata, ordered);
        return new ChunkSummary(
                chunk,
                decodedBytes(chunk, metadata, zone),
                zone,
                ordered,
                source.getColumn_index_offset(),
                dataPages(metadata) == 1 && zone.min() != null ? 0 : source.getColumn_index_length(),
                isAllCoded(metadata) && column.physical() != Physical.BOOLEAN
                        ? metadata.getData_page_offset() - start
                        : 0,
                metadata.getBloom_filter_offset());
    }

    /** 0 if the footer does not say. */
    private static int dataPages(ColumnMetaData metadata) {
        int count = 0;
        for (PageEncodingStats pages :
                Objects.requireNonNullElse(metadata.getEncoding_stats(), List.<PageEncodingStats>of())) {
            count += pages.getPage_type() == PageType.DICTIONARY_PAGE ? 0 : pages.getCount();
        }
        return count;
    }

    /** The first statistics compared everything as signed, which is right for these columns only. */
    private static boolean sortsAsSigned(StoredColumn column) {
        return column.physical() != Physical.BYTES
                && column.meaning() != Meaning.UNSIGNED
                && !column.meaning().isSpelled();
    }

    private static boolean isOrdered(StoredColumn column, @Nullable ColumnOrder order, Writer writer) {
        if (column.meaning() == Meaning.INT96 || column.meaning().isSpelled()) {
            return false;
        }
        // A decimal of varying length that a writer cut short would read as another number.
        if (column.meaning() == Meaning.BIG_ENDIAN && (column.width() == 0 || !writer.ordersDecimalBytes())) {
            return false;
        }
        return order == null ? sortsAsSigned(column) : order.isSetTYPE_ORDER() || order.isSetIEEE_754_TOTAL_ORDER();
    }

    private static Zone zone(StoredColumn column, ColumnMetaData metadata, boolean ordered) {
        Statistics statistics = Objects.requireNonNullElse(metadata.getStatistics(), new Statistics());
        byte[] min = null;
        byte[] max = null;
        if (ordered && statistics.isSetMin_value() && statistics.isSetMax_value()) {
            min = statistics.getMin_value();
            max = statistics.getMax_value();
        } else if (sortsAsSigned(column)) {
            min = statistics.getMin();
            max = statistics.getMax();
        }
        return new Zone(
                metadata.getNum_values(),
                statistics.isSetNull_count() ? statistics.getNull_count() : Zone.UNKNOWN,
                statistics.isSetNan_count() ? statistics.getNan_count() : Zone.UNKNOWN,
                min,
                max);
    }

    private static long decodedBytes(Chunk chunk, ColumnMetaData metadata, Zone zone) {
        DataType type = chunk.column().type();
        long rows = zone.rows();
        if (!type.isBytes()) {
            return rows * (type.isWide() ? 16 : 8);
        }
        if (isAllCoded(metadata)) {
            // Codes hardly compress, so what the data pages do not account for is the dictionary.
            long dictionary = chunk.uncompressedBytes() - (chunk.end() - metadata.getData_page_offset());
            return 4 * rows + Math.max(0, dictionary);
        }
        if (metadata.isSetSize_statistics()
                && required(metadata.getSize_statistics()).isSetUnencoded_byte_array_data_bytes()) {
            return 4 * rows + required(metadata.getSize_statistics()).getUnencoded_byte_array_data_bytes();
        }
        long values = rows - Math.max(0, zone.nulls());
        if (chunk.column().width() > 0) {
            return 4 * rows + values * chunk.column().width();
        }
        // PLAIN spends four bytes on each length. Other encodings hide the size, and then the bounds hint at it.
        long text = chunk.uncompressedBytes() - 4 * values;
        byte[] min = zone.min();
        byte[] max = zone.max();
        if (required(metadata.getEncodings()).contains(Encoding.DELTA_BYTE_ARRAY) && min != null && max != null) {
            text = Math.max(chunk.uncompressedBytes(), values * (min.length + max.length) / 2);
        } else if (required(metadata.getEncodings()).contains(Encoding.DELTA_LENGTH_BYTE_ARRAY) || text < 0) {
            text = chunk.uncompressedBytes();
        }
        return 4 * rows + text;
    }

    private static boolean isAllCoded(ColumnMetaData metadata) {
        if (dataPages(metadata) > 0) {
            for (PageEncodingStats pages : required(metadata.getEncoding_stats())) {
                if (pages.getPage_type() != PageType.DICTIONARY_PAGE && !Page.isCoded(pages.getEncoding())) {
                    return false;
                }
            }
            return true;
        }
        for (Encoding encoding : required(metadata.getEncodings())) {
            if (!Page.isCoded(encoding) && encoding != Encoding.RLE && encoding != Encoding.BIT_PACKED) {
                return false;
            }
        }
        return true;
    }
}
