package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Walks forward through the pages of a flat column's chunk. Only the pages that are loaded get decompressed. */
final class PageReader {
    private static final int USUAL_HEADER_BYTES = 512;
    private static final int MAX_HEADER_BYTES = 32 << 20;

    /** Fetched with a header, so that hopping over small pages does not ask storage for each. */
    private static final int HEADER_READ_AHEAD_BYTES = 8 << 10;

    /** A page that claims more than this is believed only if the footer agrees. */
    private static final int USUAL_PAGE_BYTES = 8 << 20;

    private record Located(PageHeader header, long offset, long bodyOffset) {
        long end() {
            return bodyOffset + header.getCompressed_page_size();
        }

        boolean isData() {
            return header.getType() == PageType.DATA_PAGE || header.getType() == PageType.DATA_PAGE_V2;
        }

        boolean isV2() {
            return header.getType() == PageType.DATA_PAGE_V2;
        }

        int rows() {
            return isV2()
                    ? required(header.getData_page_header_v2()).getNum_values()
                    : required(header.getData_page_header()).getNum_values();
        }

        Encoding encoding() {
            return required(
                    isV2()
                            ? required(header.getData_page_header_v2()).getEncoding()
                            : required(header.getData_page_header()).getEncoding());
        }
    }

    private final OpenFile file;
    private final Chunk chunk;
    private final long rows;
    private final int maxReadAheadBytes;
    private final ChunkWindow window;
    private final CRC32 checksum = new CRC32();
    private byte[] expanded = new byte[Slice.PADDING];
    private @Nullable PageLocations locations;
    private @Nullable Located dictionary;
    private @Nullable Located current;
    private long nextOffset;
    private long nextRow;
    private long lastOffset;
    private long wantedEndRow;

    PageReader(OpenFile file, Chunk chunk, long rows, int maxReadAheadBytes) {
        this.file = file;
        this.chunk = chunk;
        this.rows = rows;
        this.maxReadAheadBytes = maxReadAheadBytes;
        this.window = new ChunkWindow(file, chunk.end());
        this.nextOffset = chunk.start();
    }

    /** Keeps read-ahead from going much past this row. */
    void expectRowsUpTo(long endRow) {
        wantedEndRow = endRow;
    }

    /** The offset of the page that was last worked on, for messages. */
    long offset() {
        return lastOffset;
    }

    /** The row after the last one of the current page. */
    long endRow() {
        return nextRow;
    }

    /** Makes the page that holds a row the current one. The row must be at or past {@link #endRow()}. */
    void advanceTo(long row) throws IOException {
        if (nextOffset == chunk.start()) {
            Located first = locate(nextOffset);
            if (first.header().getType() == PageType.DICTIONARY_PAGE) {
                dictionary = first;
                nextOffset = first.end();
            }
        }
        long indexedEndRow = row > nextRow && chunk.offsetIndexLength() > 0 ? jumpTo(row) : -1;
        while (nextRow <= row) {
            Located page = locate(nextOffset);
            MalformedException.check(
                    page.header().getType() != PageType.DICTIONARY_PAGE, "a dictionary is not the first page");
            nextOffset = page.end();
            if (page.isData()) {
                MalformedException.check(
                        page.rows() >= 0 && page.rows() <= rows - nextRow, "a page has more rows than its row group");
                nextRow += page.rows();
                current = page;
            }
        }
        MalformedException.check(
                indexedEndRow < 0 || indexedEndRow == nextRow, "a page disagrees with the offset index");
    }

    /** Returns the row at which the index says the page ends. */
    private long jumpTo(long row) throws IOException {
        if (locations == null) {
            locations = new PageLocations(file, chunk, rows);
        }
        int page = locations.pageHolding(row);
        nextOffset = locations.offset(page);
        nextRow = locations.firstRow(page);
        return locations.firstRow(page + 1);
    }

    boolean needsDictionary() {
        return Page.isCoded(requireNonNull(current).encoding());
    }

    Page loadDictionary() throws IOException {
        if (dictionary == null) {
            throw new MalformedException("a page refers to a dictionary that is missing");
        }
        PageHeader header = dictionary.header();
        Encoding encoding = required(header.getDictionary_page_header()).getEncoding();
        MalformedException.check(
                encoding == Encoding.PLAIN || encoding == Encoding.PLAIN_DICTIONARY, "a dictionary is not PLAIN");
        Slice values = expand(body(dictionary), header.getUncompressed_page_size());
        return new Page(required(header.getDictionary_page_header()).getNum_values(), Encoding.PLAIN, null, values);
    }

    Page loadCurrent() throws IOException {
        Located page = requireNonNull(current);
        Slice body = body(page);
        int size = page.header().getUncompressed_page_size();
        return page.isV2()
                ? splitV2(required(page.header().getData_page_header_v2()), body, size)
                : splitV1(required(page.header().getData_page_header()), expand(body, size));
    }

    private Page splitV1(DataPageHeader header, Slice content) {
        int count = header.getNum_values();
        if (!chunk.column().optional()) {
            return new Page(count, required(header.getEncoding()), null, content);
        }
        if (header.getDefinition_level_encoding() == Encoding.BIT_PACKED) {
            Slice levels = content.first((count + 7L) / 8);
            return new Page(
                    count,
                    required(header.getEncoding()),
                    HybridDecoder.ofBitsFromTop(levels),
                    content.after(levels.length()));
        }
        MalformedException.check(header.getDefinition_level_encoding() == Encoding.RLE, "levels are not RLE");
        Slice levels = content.lengthPrefixed();
        return new Page(
                count,
                required(header.getEncoding()),
                new HybridDecoder(levels, 1),
                content.after(4L + levels.length()));
    }

    private Page splitV2(DataPageHeaderV2 header, Slice body, int size) {
        Slice afterRepetition = body.after(header.getRepetition_levels_byte_length());
        Slice levels = afterRepetition.first(header.getDefinition_levels_byte_length());
        Slice stored = afterRepetition.after(levels.length());
        boolean compressed = !header.isSetIs_compressed() || header.isIs_compressed();
        return new Page(
                header.getNum_values(),
                required(header.getEncoding()),
                chunk.column().optional() ? new HybridDecoder(levels, 1) : null,
                compressed ? expand(stored, size - (body.length() - stored.length())) : stored);
    }

    private Located locate(long offset) throws IOException {
        lastOffset = offset;
        long remaining = chunk.end() - offset;
        MalformedException.check(remaining > 0, "the column ends before its last row");
        // A header does not state its own length, and the statistics in it can be long.
        for (int length = USUAL_HEADER_BYTES; ; length *= 16) {
            Slice bytes = window.get(offset, (int) Math.min(length, remaining), HEADER_READ_AHEAD_BYTES);
            PageHeader header = new PageHeader();
            int headerBytes;
            try {
                headerBytes = Thrift.read(bytes, header);
            } catch (MalformedException e) {
                if (length >= Math.min(remaining, MAX_HEADER_BYTES)) {
                    throw e;
                }
                continue;
            }
            MalformedException.check(header.getCompressed_page_size() >= 0, "a page has a negative size");
            return new Located(header, offset, offset + headerBytes);
        }
    }

    private Slice body(Located page) throws IOException {
        lastOffset = page.offset();
        double wantedAhead = (double) chunk.storedBytes() / rows * Math.max(0, wantedEndRow - nextRow);
        int readAhead = (int) Math.min(maxReadAheadBytes, wantedAhead) + USUAL_HEADER_BYTES;
        Slice body = window.get(page.bodyOffset(), page.header().getCompressed_page_size(), readAhead);
        if (page.header().isSetCrc()) {
            checksum.reset();
            checksum.update(body.bytes(), body.from(), body.length());
            MalformedException.check((int) checksum.getValue() == page.header().getCrc(), "a page fails its checksum");
        }
        return body;
    }

    private Slice expand(Slice stored, int size) {
        if (chunk.codec() == Codec.NONE || (size == 0 && stored.length() == 0)) {
            return stored;
        }
        MalformedException.check(
                size >= 0 && size <= Math.max(USUAL_PAGE_BYTES, chunk.uncompressedBytes()),
                "a page claims to be larger than its column");
        expanded = Slice.withRoom(expanded, size);
        chunk.codec().decompress(stored, expanded, size);
        return new Slice(expanded, 0, size);
    }
}
