package io.millrace.formats.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.formats.Derivation;
import io.millrace.formats.ReadLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns batches of lines into batches of rows. */
final class RowParser implements Derivation.Rows, Records.Handler {
    /** A missing key takes room too, so short lines can make wide rows. */
    private static final long TARGET_FIELDS = 1 << 19;

    private static final long MAX_FIELDS = 1 << 24;

    private final StructBuilder rows;
    private final int[] builderOfColumn;
    private final Derivation.Rows lines;
    private final ReadLog log;
    private final int[] lineOfRow = new int[Batch.TARGET_ROWS];
    private @Nullable Records records;
    private int size;
    private long fields;

    RowParser(Slot record, List<Integer> columns, Derivation.Rows lines, ReadLog log) {
        this.lines = lines;
        this.log = log;
        List<Integer> distinct = List.copyOf(new TreeSet<>(columns));
        builderOfColumn = new int[columns.size()];
        Arrays.setAll(builderOfColumn, column -> Collections.binarySearch(distinct, columns.get(column)));
        rows = new StructBuilder(this, record, "", distinct);
    }

    @Override
    public @Nullable Batch next() throws IOException {
        while (hasLines()) {
            Records source = records();
            size = 0;
            fields = 0;
            while (records != null && size < lineOfRow.length && fields < TARGET_FIELDS) {
                if (source.next(this)) {
                    lineOfRow[size++] = source.line();
                } else {
                    records = null;
                }
            }
            Batch batch = build(source);
            if (batch.size() > 0) {
                return batch;
            }
        }
        return null;
    }

    private boolean hasLines() throws IOException {
        if (records == null) {
            Batch more = lines.next();
            records = more == null ? null : new Records(more, log);
        }
        return records != null;
    }

    @Override
    public void read(JsonParser parser) throws IOException {
        rows.add(parser, JsonToken.START_OBJECT);
    }

    @Override
    public void undo() {
        rows.truncate(size);
    }

    Records records() {
        return requireNonNull(records);
    }

    void countFields(int count) {
        fields += count;
        if (fields > MAX_FIELDS) {
            throw Misfit.ofLine("the line's objects have more than " + MAX_FIELDS + " fields, counting missing keys");
        }
    }

    private Batch build(Records source) throws IOException {
        TreeMap<Integer, Misfit> misfits = new TreeMap<>();
        NestedColumn built = rows.build(misfits::putIfAbsent);
        List<Column> columns = new ArrayList<>();
        for (int builder : builderOfColumn) {
            columns.add(built.children().get(builder));
        }
        Batch batch = new Batch(size, columns);
        if (misfits.isEmpty()) {
            return batch;
        }
        for (Map.Entry<Integer, Misfit> misfit : misfits.entrySet()) {
            source.report(lineOfRow[misfit.getKey()], misfit.getValue());
        }
        int[] kept = IntStream.range(0, size)
                .filter(row -> !misfits.containsKey(row))
                .toArray();
        return batch.gather(kept, 0, kept.length);
    }
}
