package io.millrace.combiners.window;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows as numbered pages, which move to a file when they outgrow their memory. Cursors then read the file side by side.
 * Only each page's position stays on the heap.
 */
final class Tape {
    private final List<DataType> types;
    private final long limitBytes;
    private final SpillSpace space;
    private final BatchBuffer held;
    private SpillSpace.@Nullable SpillFile file;
    private long[] starts = new long[8];
    private int pages;

    /** What a cursor makes of each page that it turns to. */
    interface View<T> {
        T of(Batch page);
    }

    Tape(List<DataType> types, long limitBytes, SpillSpace space) {
        this.types = types;
        this.limitBytes = limitBytes;
        this.space = space;
        this.held = new BatchBuffer(types);
    }

    /** All pages are added before any is read. None is empty. */
    void add(Batch page) throws IOException {
        if (pages + 1 == starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
        }
        starts[pages + 1] = starts[pages] + page.size();
        pages++;
        held.add(page);
        if (file == null && pages > 2 && held.retainedBytes() > limitBytes) {
            file = space.create();
        }
        if (file != null) {
            for (Batch batch : held.batches()) {
                file.accept(batch);
            }
            held.clear();
        }
    }

    int pages() {
        return pages;
    }

    long rows() {
        return starts[pages];
    }

    /** The position of a page's first row. The page after the last starts at {@link #rows()}. */
    long start(int page) {
        return starts[page];
    }

    /** {@code near} is tried first. */
    int pageOf(long position, int near) {
        if (starts[near] <= position && position < starts[near + 1]) {
            return near;
        }
        int found = Arrays.binarySearch(starts, 0, pages, position);
        return found >= 0 ? found : -found - 2;
    }

    /** Where the run of equal page numbers that starts at {@code from} stops, at {@code end} at the latest. */
    static int endOfSamePage(int[] pages, int from, int end) {
        int to = from + 1;
        while (to < end && pages[to] == pages[from]) {
            to++;
        }
        return to;
    }

    void delete() throws IOException {
        if (file != null) {
            file.delete();
        }
    }

    <T> Cursor<T> cursor(View<T> view) {
        return new Cursor<>(view);
    }

    /** Holds one page. Going back is slow once the tape is in a file. */
    final class Cursor<T> {
        private final View<T> view;
        private @Nullable BatchReader reader;
        private int nextInFile;
        private int current = -1;
        private @Nullable T seen;

        private Cursor(View<T> view) {
            this.view = view;
        }

        T page(int page) throws IOException {
            if (seen == null || page != current) {
                seen = view.of(file == null ? held.batches().get(page) : read(file, page));
                current = page;
            }
            return seen;
        }

        private Batch read(SpillSpace.SpillFile spilled, int page) throws IOException {
            if (reader == null || page < nextInFile) {
                if (reader != null) {
                    reader.close();
                }
                reader = spilled.open();
                nextInFile = 0;
            }
            // A page of wide rows was written as several blocks.
            BatchBuffer blocks = new BatchBuffer(types);
            for (; nextInFile <= page; nextInFile++) {
                blocks.clear();
                while (blocks.rows() < starts[nextInFile + 1] - starts[nextInFile]) {
                    blocks.add(requireNonNull(reader.next()));
                }
            }
            return blocks.drain(column -> column);
        }
    }
}
