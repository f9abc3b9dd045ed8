package io.millrace.columnar.type;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/** The columns of a table or of a step's result, in order. */
public record Schema(List<Field> fields) implements Serializable {
    public Schema {
        fields = List.copyOf(fields);
    }

    /** These columns, in this order. */
    public static Schema of(Field... fields) {
        return new Schema(List.of(fields));
    }

    /** The number of columns. */
    public int size() {
        return fields.size();
    }

    /** The column at this position, counted from 0. */
    public Field field(int column) {
        return fields.get(column);
    }

    /** The columns' types, in order. */
    public List<DataType> types() {
        return fields.stream().map(Field::type).toList();
    }

    /** The columns' names, in order. */
    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    /** The position of the column with just this name, or else of the first that differs in letter case alone, or -1. */
    public int indexOf(String name) {
        List<String> names = names();
        int column = names.indexOf(name);
        for (int i = 0; column < 0 && i < names.size(); i++) {
            column = names.get(i).equalsIgnoreCase(name) ? i : -1;
        }
        return column;
    }

    /** The type of a whole row. */
    public DataType asStruct() {
        return DataType.nested(DataType.Kind.STRUCT, fields);
    }

    /** Only the columns at these positions, in this order. */
    public Schema select(List<Integer> columns) {
        return new Schema(columns.stream().map(fields::get).toList());
    }

    @Override
    public String toString() {
        return fields.stream().map(Field::toString).collect(Collectors.joining(", "));
    }
}
