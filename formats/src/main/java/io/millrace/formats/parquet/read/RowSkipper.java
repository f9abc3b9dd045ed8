package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;

import io.millrace.columnar.type.DataType;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.format.ColumnIndex;
import org.jspecify.annotations.Nullable;

/** Finds the rows of one file that a condition may pass: by the footer's statistics, and then by page indexes. */
final class RowSkipper implements Closeable {
    private enum Grain {
        CHUNKS,
        PAGES
    }

    private final Configuration conf;
    private final ParquetTable table;
    private final ParquetFile file;
    private final Map<Integer, List<Zone>> pagesByColumn = new HashMap<>();
    private @Nullable OpenFile open;

    RowSkipper(Configuration conf, ParquetTable table, ParquetFile file) {
        this.conf = conf;
        this.table = table;
        this.file = file;
    }

    RowRanges rowsToRead(ParquetFile.Group group, Condition condition) throws IOException {
        pagesByColumn.clear();
        RowRanges rows = passing(group, condition, Grain.CHUNKS);
        return rows.count() == 0 ? rows : passing(group, condition, Grain.PAGES);
    }

    private RowRanges passing(ParquetFile.Group group, Condition condition, Grain grain) throws IOException {
        if (condition instanceof Condition.OnColumn test) {
            return passingTest(group, test, grain);
        }
        RowRanges rows = RowRanges.of(0, group.rows());
        if (condition instanceof Condition.AllOf all) {
            for (Condition part : all.parts()) {
                rows = rows.intersection(passing(group, part, grain));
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
        if (table.isAllNull(file, test.column())) {
            return test instanceof Condition.NullTest nullTest && nullTest.wantsNull() ? all : RowRanges.NONE;
        }
        ChunkSummary summary = table.chunk(file, group, test.column());
        if (summary == null) {
            return all;
        }
        DataType type = table.schema().field(test.column()).type();
        ZoneJudge judge = new ZoneJudge(test, summary.chunk().column(), type);
        if (!judge.mayPass(summary.zone())) {
            return RowRanges.NONE;
        }
        if (grain == Grain.CHUNKS
                || summary.columnIndexLength() <= 0
                || summary.chunk().offsetIndexLength() <= 0) {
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

    private List<Zone> readPageZones(ChunkSummary summary) throws IOException {
        if (open == null) {
            open = OpenFile.reopen(conf, file.version());
        }
        PageLocations locations =
                new PageLocations(open, summary.chunk(), summary.zone().rows());
        try {
            ColumnIndex index = new ColumnIndex();
            Thrift.read(open.read(summary.columnIndexStart(), summary.columnIndexLength()), index);
            MalformedException.check(
                    index.getNull_pagesSize() == locations.pages(), "it disagrees with the offset index");
            List<Zone> zones = new ArrayList<>(locations.pages());
            for (int page = 0; page < locations.pages(); page++) {
                zones.add(zone(index, page, locations.firstRow(page + 1) - locations.firstRow(page), summary));
            }
            return zones;
        } catch (RuntimeException e) {
            String part = "the column index of \"" + summary.chunk().column().name() + "\"";
            throw file.version().corrupt(part, summary.columnIndexStart(), e);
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
