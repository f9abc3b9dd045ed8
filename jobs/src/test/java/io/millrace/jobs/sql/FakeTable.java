package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import java.util.ArrayList;
import java.util.List;

/** A table that has only a schema, written as {@code "a int, b decimal(9,2)"}. */
record FakeTable(String name, Schema schema) implements Table {
    static FakeTable of(String name, String columns) {
        List<Field> fields = new ArrayList<>();
        for (String column : columns.split(", ", -1)) {
            int space = column.lastIndexOf(' ');
            String type = column.substring(space + 1);
            fields.add(new Field(
                    column.substring(0, space),
                    type.equals("list")
                            ? DataType.nested(DataType.Kind.LIST, List.of(new Field("element", DataType.INT)))
                            : Literals.type(type)));
        }
        return new FakeTable(name, new Schema(fields));
    }

    @Override
    public Scan scan(List<Integer> columns, Expr filter) {
        throw new AssertionError("planning must not read");
    }
}
