package io.millrace.formats.write;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import java.util.ArrayList;
import java.util.List;

/** Each row as one JSON object. Nulls are written too, so that a column of nothing else still reads back. */
final class JsonLines implements LineFormat {
    private final Schema schema;
    private final TextColumns json;

    JsonLines(Schema schema) {
        this.schema = schema;
        json = TextColumns.json(schema);
    }

    @Override
    public byte[] preamble() {
        return new byte[0];
    }

    @Override
    public List<String> separators() {
        Column names = Values.column(DataType.STRING, schema.names());
        BytesColumn keys =
                TextColumns.json(Schema.of(new Field("key", DataType.STRING))).apply(0, names);
        List<String> separators = new ArrayList<>();
        for (int column = 0; column < keys.size(); column++) {
            separators.add((column == 0 ? "{" : ",") + Values.get(DataType.STRING, keys, column) + ":");
        }
        separators.add("}\n");
        return separators;
    }

    @Override
    public String nullText() {
        return "null";
    }

    @Override
    public BytesColumn fields(int column, Column values) {
        return json.apply(column, values);
    }
}
