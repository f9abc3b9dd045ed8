package io.millrace.formats;

import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;

/** Finds the columns that users name outside SQL. */
public final class ColumnNames {
    private ColumnNames() {}

    /**
     * The position of the column with just this name, or else of the first that differs from it in letter case alone.
     *
     * @param owner what has the schema, to start a message with
     */
    public static int find(Schema schema, String name, String owner) {
        int column = schema.indexOf(name);
        if (column < 0) {
            throw new MillraceException(
                    ErrorCode.UNKNOWN_COLUMN,
                    owner + " has no column \"" + name + "\". Use one of " + String.join(", ", schema.names()) + ".");
        }
        return column;
    }
}
