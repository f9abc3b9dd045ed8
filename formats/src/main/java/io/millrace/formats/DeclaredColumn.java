package io.millrace.formats;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A column, or a part of a nested one, as a table's log declares it.
 *
 * @param storedName its name in the files, which stays when the column is renamed
 * @param id its Parquet field id, or {@link #NO_ID}
 * @param children one for each child of the type
 */
public record DeclaredColumn(
        String name, String storedName, int id, DataType type, boolean required, List<DeclaredColumn> children)
        implements Serializable {
    public static final int NO_ID = -1;

    public DeclaredColumn {
        children = List.copyOf(children);
    }

    /** The columns under the names that users see. */
    public static Schema schema(List<DeclaredColumn> columns) {
        return new Schema(columns.stream()
                .map(column -> new Field(column.name, column.type))
                .toList());
    }

    /** The columns under the names that the files have. */
    public static Schema storedSchema(List<DeclaredColumn> columns) {
        return new Schema(columns.stream()
                .map(column -> new Field(column.storedName, column.storedType()))
                .toList());
    }

    /** The columns and the fields of all structs in them, each before its own fields. */
    public static List<DeclaredColumn> withFields(List<DeclaredColumn> columns) {
        List<DeclaredColumn> all = new ArrayList<>();
        for (DeclaredColumn column : columns) {
            all.add(column);
            column.addFields(all);
        }
        return all;
    }

    /** The error for a null in a required column, which is named with what holds it. */
    public MillraceException nullRefused(String path) {
        return new MillraceException(
                ErrorCode.INVALID_ARGUMENT,
                "The table declares \"" + path + "\" NOT NULL, and the result has a null there. Filter such rows out,"
                        + " or give them a " + type + " with coalesce.");
    }

    private void addFields(List<DeclaredColumn> all) {
        if (type.kind() == DataType.Kind.STRUCT) {
            all.addAll(withFields(children));
        } else {
            children.forEach(child -> child.addFields(all));
        }
    }

    private DataType storedType() {
        return type.isNested()
                ? DataType.nested(type.kind(), storedSchema(children).fields())
                : type;
    }
}
