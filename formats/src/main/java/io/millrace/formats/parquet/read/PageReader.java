package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;
import static java.util.Objects.requireNonNull;

import io.millrace.formats.MalformedException;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Walks forward through the pages of a chunk. Only the pages that are loaded get decompressed. Pages count entries,
 * which are rows unless the chunk lies in a list or a map. */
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

        int entries() {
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
    private final PageBuffers buffers;
    private final ChunkWindow window;
    private final CRC32 checksum = new CRC32();
    private byte[] expanded = new byte[Slice.PADDING];
    private @Nullable PageLocations locations;
    private @Nullable Located dictionary;
    private @Nullable Located current;
    private long nextOffset;
    private long nextEntry;
    private long lastOffset;
    private long wantedEndEntry;

    /** The offsets of the latest data pages that were loaded with none skipped between them. */
    private long runStart;

    private long runEnd;

    PageReader(OpenFile file, Chunk chunk, long rows, int maxReadAheadBytes, PageBuffers buffers) {
        this.buffers = buffers;
        this.file = file;
        this.chunk = chunk;
        this.rows = rows;
        this.maxReadAheadBytes = maxReadAheadBytes;
        this.window = new ChunkWindow(file, chunk.end(), buffers);
        this.nextOffset = chunk.start();
    }

    private boolean isRepeated() {
        return chunk.column().maxRepetition() > 0;
    }

    /** Keeps read-ahead from going much past these rows. */
    void expectRows(long from, long to) {
        wantedEndEntry = isRepeated() ? nextEntry + (long) ((double) chunk.values() / rows * (to - from)) : to;
    }

    /** The offset of the page that was last worked on, for messages. */
    long offset() {
        return lastOffset;
    }

    /** The entry after the last one of the current page. Repeated entries that were jumped over are not counted. */
    long endEntry() {
        return nextEntry;
    }

    boolean hasMore() {
        return nextEntry < chunk.values()
                && (locations == null || nextOffset <= locations.offset(locations.pages() - 1));
    }

    /** Whether the chunk opens with a dictionary. */
    boolean findDictionary() throws IOException {
        if (nextOffset == chunk.start()) {
            Located first = locate(nextOffset);
            if (first.header().getType() == PageType.DICTIONARY_PAGE) {
                dictionary = first;
                nextOffset = first.end();
            }
        }
        return dictionary != null;
    }

    /** Makes the page that holds an entry the current one. The entry must be at or past {@link #endEntry()}. */
    void advanceTo(long entry) throws IOException {
        findDictionary();
        long indexedEnd = -1;
        if (entry > nextEntry && chunk.offsetIndexLength() > 0) {
            int page = locations().pageHolding(entry);
            nextOffset = locations().offset(page);
            nextEntry = locations().firstRow(page);
            indexedEnd = locations().firstRow(page + 1);
        }
        while (nextEntry <= entry) {
            Located page = locate(nextOffset);
            MalformedException.check(
                    page.header().getType() != PageType.DICTIONARY_PAGE, "a dictionary is not the first page");
            nextOffset = page.end();
            if (page.isData()) {
                MalformedException.check(
                        page.entries() >= 0 && page.entries() <= chunk.values() - nextEntry,
                        "a page has more rows than its row group");
                nextEntry += page.entries();
                current = page;
            }
        }
        MalformedException.check(indexedEnd < 0 || indexedEnd == nextEntry, "a page disagrees with the offset index");
    }

    /**
     * For repeated entries: makes the page that holds a row the next one, and returns its first row. Returns -1 if that
     * page has been reached already, or if there is no offset index to find it by.
     */
    long jumpAheadTo(long row) throws IOException {
        if (chunk.offsetIndexLength() <= 0) {
            return -1;
        }
        findDictionary();
        int page = locations().pageHolding(row);
        if (locations().offset(page) < nextOffset) {
            return -1;
        }
        nextOffset = locations().offset(page);
        return locations().firstRow(page);
    }

    private PageLocations locations() throws IOException {
        if (locations == null) {
            locations = new PageLocations(file, chunk, rows);
        }
        return locations;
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
        Slice values = expand(body(dictionary, 0), header.getUncompressed_page_size());
        return Page.plain(required(header.getDictionary_page_header()).getNum_values(), values);
    }

    Page loadCurrent() throws IOException {
        Located page = requireNonNull(current);
        runStart = page.offset() == runEnd ? runStart : page.offset();
        runEnd = page.end();
        Slice body = body(page, page.offset() - runStart);
        int size = page.header().getUncompressed_page_size();
        return page.isV2()
                ? splitV2(required(page.header().getData_page_header_v2()), body, size)
                : splitV1(required(page.header().getData_page_header()), expand(body, size));
    }

    /** The levels at the start of a version 1 page, and what follows them. */
    private record Levels(@Nullable HybridDecoder decoder, Slice rest) {
        static Levels of(Slice content, @Nullable Encoding encoding, int count, int maxLevel) {
            if (maxLevel == 0) {
                return new Levels(null, content);
            }
            if (encoding == Encoding.BIT_PACKED) {
                Slice bits = content.first(((long) count * bitWidth(maxLevel) + 7) / 8);
                return new Levels(HybridDecoder.ofBitsFromTop(bits, bitWidth(maxLevel)), content.after(bits.length()));
            }
            MalformedException.check(encoding == Encoding.RLE, "levels are not RLE");
            Slice runs = content.lengthPrefixed();
            return new Levels(levels(runs, maxLevel), content.after(4L + runs.length()));
        }
    }

    private static int bitWidth(int maxLevel) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
    }

    private static @Nullable HybridDecoder levels(Slice runs, int maxLevel) {
        return maxLevel == 0 ? null : new HybridDecoder(runs, bitWidth(maxLevel));
    }

    private Page splitV1(DataPageHeader header, Slice content) {
        int count = header.getNum_values();
        Levels repetitions = Levels.of(
                content,
                header.getRepetition_level_encoding(),
                count,
                chunk.column().maxRepetition());
        Levels definitions = Levels.of(
                repetitions.rest(),
                header.getDefinition_level_encoding(),
                count,
                chunk.column().maxDefinition());
        return new Page(
                count,
                required(header.getEncoding()),
                repetitions.decoder(),
                definitions.decoder(),
                definitions.rest());
    }

    private Page splitV2(DataPageHeaderV2 header, Slice body, int size) {
        Slice repetitions = body.first(header.getRepetition_levels_byte_length());
        Slice definitions = body.after(repetitions.length()).first(header.getDefinition_levels_byte_length());
        Slice stored = body.after((long) repetitions.length() + definitions.length());
        boolean compressed = !header.isSetIs_compressed() || header.isIs_compressed();
        return new Page(
                header.getNum_values(),
                required(header.getEncoding()),
                levels(repetitions, chunk.column().maxRepetition()),
                levels(definitions, chunk.column().maxDefinition()),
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

    /** Scattered rows may still touch every page, so the run of pages before this one is expected to go on as long again. */
    private Slice body(Located page, long runBytes) throws IOException {
        lastOffset = page.offset();
        double wantedAhead = (double) chunk.storedBytes() / chunk.values() * Math.max(0, wantedEndEntry - nextEntry);
        int readAhead = (int) Math.min(maxReadAheadBytes, Math.max((long) wantedAhead, runBytes)) + USUAL_HEADER_BYTES;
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
        expanded = buffers.withRoom(expanded, size);
        chunk.codec().decompress(stored, expanded, size);
        return new Slice(expanded, 0, size);
    }
}
