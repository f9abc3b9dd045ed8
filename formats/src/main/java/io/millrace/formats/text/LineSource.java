package io.millrace.formats.text;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.formats.ReadLog;
import java.util.List;

/** The lines of a file, as some of the columns of a {@link LineTable}. */
record LineSource(TextFile file, List<Integer> columns) implements TextSource {
    @Override
    public BatchReader open(TextWindow window, ReadLog log) {
        return new LineReader(window, columns, log);
    }
}
