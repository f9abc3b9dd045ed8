package io.millrace.formats;

import java.util.List;

/** Files of one format as a table, which can also be read a part at a time. */
public interface FileTable extends Table {
    /** The same schema over some of the files, named by their positions among this table's. */
    FileTable only(List<Integer> files);
}
