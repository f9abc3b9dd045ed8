package io.millrace.formats.parquet.read;

import io.millrace.columnar.type.DataType;
import java.io.Serializable;

/**
 * How one file stores a primitive.
 *
 * @param name with those of the structs and maps that hold it
 * @param width the bytes of a PLAIN value, or 0 for booleans and values of varying length
 * @param scale the digits after the point of a value that is spelled as text
 * @param type what the values mean in this file; the table's type may be wider
 * @param julian whether days before 15 October 1582 are counted in the Julian calendar, as old Spark did
 */
record StoredColumn(
        String name,
        Physical physical,
        int width,
        Meaning meaning,
        int scale,
        DataType type,
        int maxDefinition,
        int maxRepetition,
        boolean julian)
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
        BIG_ENDIAN,
        TIME_OF_DAY,
        INTERVAL,
        HUGE_DECIMAL;

        /** Whether the values are read as text, whose order and bytes are not those of the stored form. */
        boolean isSpelled() {
            return this == TIME_OF_DAY || this == INTERVAL || this == HUGE_DECIMAL;
        }
    }
}
