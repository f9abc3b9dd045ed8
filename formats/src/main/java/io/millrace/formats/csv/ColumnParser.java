package io.millrace.formats.csv;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import org.jspecify.annotations.Nullable;

/** Turns one field of each record in a block into a column. */
abstract class ColumnParser {
    /** Told of each value that does not fit the type. */
    interface Misfits {
        void found(int row);
    }

    abstract Column parse(Records records, int rows, int field, Misfits misfits);

    static ColumnParser of(ColumnFormat format, Spellings spellings) {
        DataType type = format.field().type();
        if (type.isBytes()) {
            return new BytesParser(type, spellings);
        }
        return type.isNumeric() ? new NumberParser(format, spellings) : new ScalarParser(format, spellings);
    }

    /** Null flags with one more row set. They are made only when first needed. */
    static boolean[] withNull(boolean @Nullable [] nulls, int rows, int row) {
        boolean[] flags = nulls == null ? new boolean[rows] : nulls;
        flags[row] = true;
        return flags;
    }
}
