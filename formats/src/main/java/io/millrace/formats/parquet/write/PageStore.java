package io.millrace.formats.parquet.write;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** The finished pages of a row group, in slabs that every row group reuses so that the collector has little to do. */
final class PageStore {
    private static final int SLAB_BYTES = 64 << 10;

    private final PageCompressor compressor;
    private final List<byte[]> slabs = new ArrayList<>();
    private final ByteBuilder compressed = new ByteBuilder(0);
    private final ByteBuilder headerBytes = new ByteBuilder(0);
    private final CRC32 checksum = new CRC32();
    private long size;

    /** A page's place in the store. Both sizes include its header. */
    record Page(long position, int storedBytes, int uncompressedBytes) {}

    PageStore(PageCompressor compressor) {
        this.compressor = compressor;
    }

    /** Compresses a page's body, and completes its header with the sizes and the checksum. */
    Page add(PageHeader header, byte[] body, int from, int length) throws IOException {
        compressed.clear();
        compressor.compress(body, from, length, compressed);
        checksum.reset();
        checksum.update(compressed.bytes(), 0, compressed.size());
        header.setUncompressed_page_size(length)
                .setCompressed_page_size(compressed.size())
                .setCrc((int) checksum.getValue());
        headerBytes.clear();
        Util.writePageHeader(header, headerBytes);
        Page page = new Page(size, headerBytes.size() + compressed.size(), headerBytes.size() + length);
        append(headerBytes);
        append(compressed);
        return page;
    }

    private void append(ByteBuilder source) {
        for (int done = 0; done < source.size(); ) {
            int slab = (int) (size / SLAB_BYTES);
            int at = (int) (size % SLAB_BYTES);
            if (slab == slabs.size()) {
                slabs.add(new byte[SLAB_BYTES]);
            }
            int count = Math.min(source.size() - done, SLAB_BYTES - at);
            System.arraycopy(source.bytes(), done, slabs.get(slab), at, count);
            done += count;
            size += count;
        }
    }

    void copy(Page page, OutputStream out) throws IOException {
        long end = page.position() + page.storedBytes();
        for (long position = page.position(); position < end; ) {
            int at = (int) (position % SLAB_BYTES);
            int count = (int) Math.min(end - position, SLAB_BYTES - at);
            out.write(slabs.get((int) (position / SLAB_BYTES)), at, count);
            position += count;
        }
    }

    long size() {
        return size;
    }

    /** Keeps only the slabs that were in use, since row groups shrink as the footer grows. */
    void clear() {
        slabs.subList((int) Math.min(slabs.size(), size / SLAB_BYTES + 1), slabs.size())
                .clear();
        size = 0;
    }
}
