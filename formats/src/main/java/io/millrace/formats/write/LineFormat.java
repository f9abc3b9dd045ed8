package io.millrace.formats.write;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import java.util.List;

/** How a text format spells rows. */
interface LineFormat {
    /** What comes before the first row. */
    byte[] preamble();

    /** What stands before each field, and last what ends the line. */
    List<String> separators();

    String nullText();

    /** The final bytes of some values of one column, none of which is null. */
    BytesColumn fields(int column, Column values);
}
