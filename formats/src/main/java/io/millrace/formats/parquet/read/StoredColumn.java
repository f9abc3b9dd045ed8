package io.millrace.formats.parquet.read;

import io.millrace.columnar.type.DataType;
import java.io.Serializable;

/**
 * How one file stores a flat column.
 *
 * @param width the bytes of a PLAIN value, or 0 for booleans and values of varying length
 * @param type what the values mean in this file; the table's type may be wider
 * @param julian whether days before 15 October 1582 are counted in the Julian calendar, as old Spark did
 */
record StoredColumn(
        String name, Physical physical, int width, Meaning meaning, DataType type, boolean optional, boolean julian)
        implements Serializable {
    enum Physical {
        BOOLEAN,
        INT32,
        INT64,
        FLOAT,
        DOUBLE,
        BYTES
    }

    /** What turns a stored value into one of the column's type. */
    enum Meaning {
        ITSELF,
        UNSIGNED,
        MILLIS,
        NANOS,
        INT96,
        HALF_FLOAT,
        BIG_ENDIAN
    }
}
