package io.millrace.formats.csv;

import io.millrace.columnar.type.Field;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How the text of one column becomes values.
 *
 * @param quotesNulls whether {@code ""} is null, as it is among values that are all in quotes
 * @param grouped whether numbers may have marks between thousands
 * @param mostDigits how many significant digits an inferred double may have
 * @param ambiguity why the column cannot be read without an option, if that is so
 */
record ColumnFormat(
        Field field,
        Basis basis,
        boolean quotesNulls,
        char decimalMark,
        boolean grouped,
        int mostDigits,
        DateText.Order order,
        @Nullable String ambiguity)
        implements Serializable {

    /** What the type rests on. */
    enum Basis {
        /** The user gave it, so a value that does not fit is a bad record. */
        GIVEN,
        /** It fits the values that were seen, so a value that does not fit shows it to be wrong. */
        INFERRED,
        /** No value was seen. The column is read as strings, which is wrong if its values turn out to have a type. */
        NO_VALUES
    }
}
