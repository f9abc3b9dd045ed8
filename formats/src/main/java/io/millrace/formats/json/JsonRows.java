package io.millrace.formats.json;

import io.millrace.formats.Derivation;
import io.millrace.formats.ReadLog;
import java.util.List;

/** Some keys of the objects in lines, as columns. */
record JsonRows(Slot record, List<Integer> columns) implements Derivation {
    @Override
    public Rows from(Rows lines, ReadLog log) {
        return new RowParser(record, columns, lines, log);
    }
}
