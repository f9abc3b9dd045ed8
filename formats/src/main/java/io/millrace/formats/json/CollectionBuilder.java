package io.millrace.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Arrays as lists, and objects as maps. */
final class CollectionBuilder extends ValueBuilder {
    private final List<ValueBuilder> children = new ArrayList<>();
    private final ValueBuilder values;
    private final boolean isMap;

    CollectionBuilder(RowParser owner, Slot slot, String path) {
        super(owner, slot, path);
        for (Slot child : slot.children()) {
            children.add(ValueBuilder.of(owner, child, path + "[]"));
        }
        values = children.get(children.size() - 1);
        isMap = slot.type().kind() == DataType.Kind.MAP;
    }

    @Override
    void add(JsonParser parser, JsonToken token) throws IOException {
        if (token != (isMap ? JsonToken.START_OBJECT : JsonToken.START_ARRAY)) {
            throw misfit(parser, token);
        }
        if (isMap) {
            addEntries(parser);
        } else {
            for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                values.addOrNull(parser, next);
            }
        }
        endRow(values.size);
    }

    private void addEntries(JsonParser parser) throws IOException {
        Set<String> keys = new HashSet<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            if (!keys.add(key)) {
                throw repeatedKey(path + "." + key);
            }
            children.get(0).add(parser, JsonToken.VALUE_STRING);
            values.addOrNull(parser, parser.nextToken());
        }
    }

    @Override
    void truncate(int newSize) {
        super.truncate(newSize);
        for (ValueBuilder child : children) {
            child.truncate(offsets[newSize]);
        }
    }

    @Override
    Column build(Misfits misfits) {
        return buildNested(children, misfits);
    }
}
