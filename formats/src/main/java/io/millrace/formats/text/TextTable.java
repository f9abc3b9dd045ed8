package io.millrace.formats.text;

import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileTable;
import io.millrace.formats.ReadOptions;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Plain text, as the one column {@code line}. */
public final class TextTable {
    private TextTable() {}

    public static FileTable open(Configuration conf, String name, List<FileStatus> files, ReadOptions options)
            throws IOException {
        Schema lineOnly = LineTable.SCHEMA.select(List.of(LineTable.LINE));
        return new LineTable(conf, name, lineOnly, TextFile.of(conf, files, options), options);
    }
}
