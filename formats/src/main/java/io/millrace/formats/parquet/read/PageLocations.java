package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;

import io.millrace.formats.MalformedException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/** A chunk's offset index: where each data page lies, and which rows it holds. */
final class PageLocations {
    private final long[] offsets;
    private final long[] firstRows;

    PageLocations(OpenFile file, Chunk chunk, long rows) throws IOException {
        try {
            OffsetIndex index = new OffsetIndex();
            Thrift.read(file.read(chunk.offsetIndexStart(), chunk.offsetIndexLength()), index);
            int pages = index.getPage_locationsSize();
            offsets = new long[pages];
            firstRows = new long[pages + 1];
            firstRows[pages] = rows;
            boolean sound = true;
            for (int page = pages - 1; page >= 0; page--) {
                PageLocation location = required(index.getPage_locations()).get(page);
                offsets[page] = location.getOffset();
                firstRows[page] = location.getFirst_row_index();
                sound &= firstRows[page] <= firstRows[page + 1]
                        && offsets[page] >= chunk.start()
                        && offsets[page] < (page + 1 < pages ? offsets[page + 1] : chunk.end());
            }
            MalformedException.check(sound && firstRows[0] == 0, "its pages are out of order");
        } catch (RuntimeException e) {
            String part = "the offset index of column \"" + chunk.column().name() + "\"";
            throw file.version().corrupt(part, chunk.offsetIndexStart(), e);
        }
    }

    int pages() {
        return offsets.length;
    }

    long offset(int page) {
        return offsets[page];
    }

    /** One past the last page gives the number of rows. */
    long firstRow(int page) {
        return firstRows[page];
    }

    int pageHolding(long row) {
        int found = Arrays.binarySearch(firstRows, row);
        int page = found >= 0 ? found : -found - 2;
        while (firstRows[page + 1] <= row) {
            page++;
        }
        return page;
    }
}
