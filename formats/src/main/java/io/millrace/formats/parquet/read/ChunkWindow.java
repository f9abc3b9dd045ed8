package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Columns;
import io.millrace.formats.MalformedException;
import java.io.IOException;

/** A buffer that slides over a chunk. It holds the larger of one page and the read-ahead, never the whole chunk. */
final class ChunkWindow {
    private final OpenFile file;
    private final long end;
    private final PageBuffers buffers;
    private byte[] buffer = new byte[Slice.PADDING];
    private long start;
    private int filled;

    ChunkWindow(OpenFile file, long end, PageBuffers buffers) {
        this.buffers = buffers;
        this.file = file;
        this.end = end;
    }

    /**
     * Bytes of the file, valid until the next call.
     *
     * @param extra how much more to fetch, if storage has to be asked at all
     */
    Slice get(long offset, int length, int extra) throws IOException {
        MalformedException.check(length >= 0 && length <= end - offset, "a page runs past the end of its column");
        if (offset < start || offset + length > start + filled) {
            int wanted = Columns.checkLength(Math.min((long) length + extra, end - offset));
            int kept = offset >= start && offset < start + filled ? (int) (start + filled - offset) : 0;
            byte[] target = buffers.withRoom(buffer, wanted);
            System.arraycopy(buffer, filled - kept, target, 0, kept);
            file.read(offset + kept, target, kept, wanted - kept);
            buffer = target;
            start = offset;
            filled = wanted;
        }
        int from = (int) (offset - start);
        return new Slice(buffer, from, from + length);
    }
}
