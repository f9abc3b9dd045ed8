package io.millrace.formats.write;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import java.util.List;

/** How a text format spells rows. */
interface LineFormat {
    /** What comes before the first row. */
    byte[] preamble();

    /** What stands before each field, and last what ends the line. */
    List<String> separators();

    String nullText();

    /** The final bytes of each field that is not null. */
    BytesColumn[] fields(Batch batch);
}
