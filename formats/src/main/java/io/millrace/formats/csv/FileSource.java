package io.millrace.formats.csv;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.formats.ReadLog;
import io.millrace.formats.text.TextFile;
import io.millrace.formats.text.TextPiece;
import io.millrace.formats.text.TextSource;
import io.millrace.formats.text.TextWindow;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * One file of a scan.
 *
 * @param fields for each scanned column its place in a record, or a negative number if the file lacks it
 */
record FileSource(
        TextFile file,
        Layout layout,
        List<ColumnFormat> formats,
        int[] fields,
        Spellings spellings,
        boolean scansBounds)
        implements TextSource {

    @Override
    public BatchReader open(TextWindow window, ReadLog log) {
        return new CsvReader(this, window, log);
    }

    @Override
    public List<TextPiece> cut(Configuration conf, int count) throws IOException {
        return scansBounds ? Bounds.scan(conf, file, layout, count, count) : TextSource.super.cut(conf, count);
    }

    @Override
    public void confirmGuess(Configuration conf, TextPiece piece) throws IOException {
        Bounds.confirm(conf, piece, layout);
    }
}
