package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.MalformedException;
import io.millrace.formats.RowRanges;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnIndex;
import org.jspecify.annotations.Nullable;

/** Finds the rows of one file that a condition may pass: by the footer's statistics, and then by what has to be
 * fetched: page indexes, dictionaries and bloom filters.
 */
final class RowSkipper implements Closeable {
    private enum Grain {
        FOOTER,
        FILE
    }

    /** Below this a task fetches the whole file as cheaply as the driver would its dictionary or bloom filter. */
    private static final long MIN_LOOK_UP_FILE_BYTES = 32 << 10;

    /** A dictionary is read only if it is small, since the driver reads them all. */
    private static final long MAX_DICTIONARY_BYTES = 128 << 10;

    private final Storage storage;
    private final Schema schema;
    private final TableFile file;
    private final Map<Integer, List<Zone>> pagesByColumn = new HashMap<>();
    private @Nullable OpenFile open;

    RowSkipper(Storage storage, Schema schema, TableFile file) {
        this.storage = storage;
        this.schema = schema;
        this.file = file;
    }

    RowRanges rowsToRead(ParquetFile.Group group, Condition condition) throws IOException {
        pagesByColumn.clear();
        RowRanges rows = passing(group, condition, Grain.FOOTER);
        return rows.count() == 0 ? rows : passing(group, condition, Grain.FILE);
    }

    private RowRanges passing(ParquetFile.Group group, Condition condition, Grain grain) throws IOException {
        if (condition instanceof Condition.OnColumn test) {
            return passingTest(group, test, grain);
        }
        RowRanges rows = RowRanges.of(0, group.rows());
        if (condition instanceof Condition.AllOf all) {
            for (Condition part : all.parts()) {
                rows = rows.count() == 0 ? rows : rows.intersection(passing(group, part, grain));
            }
        } else if (condition instanceof Condition.AnyOf any) {
            rows = RowRanges.NONE;
            for (Condition part : any.parts()) {
                rows = rows.union(passing(group, part, grain));
            }
        }
        return rows;
    }

    private RowRanges passingTest(ParquetFile.Group group, Condition.OnColumn test, Grain grain) throws IOException {
        RowRanges all = RowRanges.of(0, group.rows());
        Shape shape = file.shape(test.column());
        if (shape == null) {
            return test instanceof Condition.NullTest nullTest && nullTest.wantsNull() ? all : RowRanges.NONE;
        }
        if (shape.type().isNested()) {
            return all;
        }
        ChunkSummary summary = file.chunks(group, test.column()).get(0);
        DataType type = schema.field(test.column()).type();
        ZoneJudge judge = new ZoneJudge(test, summary.chunk().column(), type);
        if (!judge.mayPass(summary.zone())) {
            return RowRanges.NONE;
        }
        if (grain == Grain.FOOTER) {
            return all;
        }
        if (!mayHoldConstant(test, summary, type)) {
            return RowRanges.NONE;
        }
        if (summary.columnIndexLength() <= 0 || summary.chunk().offsetIndexLength() <= 0) {
            return all;
        }
        List<Zone> pages = pagesByColumn.get(test.column());
        if (pages == null) {
            pages = readPageZones(summary);
            pagesByColumn.put(test.column(), pages);
        }
        RowRanges.Builder rows = new RowRanges.Builder();
        long row = 0;
        for (Zone page : pages) {
            if (judge.mayPass(page)) {
                rows.add(row, row + page.rows());
            }
            row += page.rows();
        }
        return rows.build();
    }

    private boolean mayHoldConstant(Condition.OnColumn test, ChunkSummary summary, DataType type) throws IOException {
        if (!(test instanceof Condition.Comparison comparison)
                || comparison.accepted() != Condition.EQUAL
                || file.footer().version().length() < MIN_LOOK_UP_FILE_BYTES) {
            return true;
        }
        long dictionaryBytes = summary.dictionaryBytes();
        if (dictionaryBytes > 0
                && dictionaryBytes <= MAX_DICTIONARY_BYTES
                && summary.chunk().codec().isSupported()) {
            return Dictionaries.mayHold(opened(), summary.chunk(), type, comparison.constants());
        }
        return summary.bloomFilterStart() <= 0 || BloomFilters.mayHold(opened(), summary, comparison.constants());
    }

    private OpenFile opened() throws IOException {
        if (open == null) {
            open = storage.reopen(file.footer().version());
        }
        return open;
    }

    private List<Zone> readPageZones(ChunkSummary summary) throws IOException {
        PageLocations locations =
                new PageLocations(opened(), summary.chunk(), summary.zone().rows());
        try {
            ColumnIndex index = new ColumnIndex();
            Thrift.read(opened().read(summary.columnIndexStart(), summary.columnIndexLength()), index);
            MalformedException.check(
                    index.getNull_pagesSize() == locations.pages(), "it disagrees with the offset index");
            List<Zone> zones = new ArrayList<>(locations.pages());
            for (int page = 0; page < locations.pages(); page++) {
                zones.add(zone(index, page, locations.firstRow(page + 1) - locations.firstRow(page), summary));
            }
            return zones;
        } catch (RuntimeException e) {
            String part = "the column index of \"" + summary.chunk().column().name() + "\"";
            throw file.footer().version().corrupt(part, summary.columnIndexStart(), e);
        }
    }

    private static Zone zone(ColumnIndex index, int page, long rows, ChunkSummary summary) {
        long nulls = index.isSetNull_counts() ? required(index.getNull_counts()).get(page) : Zone.UNKNOWN;
        long nans = index.isSetNan_counts()
                ? required(index.getNan_counts()).get(page)
                : summary.zone().nans();
        // Writers also flag a page as null when they merely have no bounds for it, so only the count proves it.
        if (required(index.getNull_pages()).get(page)) {
            return new Zone(rows, nulls == rows ? rows : Zone.UNKNOWN, nans, null, null);
        }
        return summary.ordered()
                ? new Zone(
                        rows,
                        nulls,
                        nans,
                        bytes(required(index.getMin_values()).get(page)),
                        bytes(required(index.getMax_values()).get(page)))
                : new Zone(rows, nulls, nans, null, null);
    }

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }

    @Override
    public void close() throws IOException {
        if (open != null) {
            open.close();
        }
    }
}
