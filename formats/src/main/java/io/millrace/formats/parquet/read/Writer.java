package io.millrace.formats.parquet.read;

import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;

/**
 * The habits of the program that wrote a file.
 *
 * @param julianDates whether early dates and INT64 timestamps follow the Julian calendar
 * @param julianInt96 whether early INT96 timestamps do
 * @param ordersDecimalBytes whether its statistics for decimals stored as bytes are right
 */
record Writer(boolean julianDates, boolean julianInt96, boolean ordersDecimalBytes) {
    boolean isSameAs(Writer other) {
        return julianDates == other.julianDates
                && julianInt96 == other.julianInt96
                && ordersDecimalBytes == other.ordersDecimalBytes;
    }

    static Writer of(FileMetaData footer) {
        boolean julianDates = false;
        boolean julianInt96 = false;
        for (KeyValue entry : Objects.requireNonNullElse(footer.getKey_value_metadata(), List.<KeyValue>of())) {
            String key = String.valueOf(entry.getKey());
            String value = String.valueOf(entry.getValue());
            boolean version = key.equals("org.apache.spark.version");
            boolean spark2 = version && value.startsWith("2.");
            julianDates |= spark2 || key.equals("org.apache.spark.legacyDateTime");
            julianInt96 |=
                    spark2 || (version && value.startsWith("3.0.")) || key.equals("org.apache.spark.legacyINT96");
        }
        // Before it was renamed parquet-cpp-arrow, the C++ library compared these decimals wrongly (PARQUET-1655).
        boolean oldCpp = String.valueOf(footer.getCreated_by()).startsWith("parquet-cpp version");
        return new Writer(julianDates, julianInt96, !oldCpp);
    }
}
