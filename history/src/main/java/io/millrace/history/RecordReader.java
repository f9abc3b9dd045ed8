package io.millrace.history;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link RecordWriter} wrote, in this release or another: unknown fields are passed over, and a missing list,
 * map or nullable value is empty.
 */
final class RecordReader {
    private final JsonParser json;
    private final String source;
    private final Set<String> unwanted;
    private boolean versionSeen;

    /** The lists named in {@code unwanted} are read as empty. */
    RecordReader(JsonParser json, String source, Set<String> unwanted) {
        this.json = json;
        this.source = source;
        this.unwanted = unwanted;
    }

    /** Reads the outermost object, at whose start the parser stands. */
    <R> R readVersioned(Class<R> type) throws IOException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw new JsonParseException(json, "it is not a JSON object");
        }
        R record = readFields(type);
        if (!versionSeen) {
            throw new JsonParseException(json, "it has no \"" + RunJson.VERSION + "\"");
        }
        return record;
    }

    private void checkVersion(int version) {
        if (version != RunRecord.FORMAT_VERSION) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED_FILE,
                    source + " has format version " + version + ", and this release reads version "
                            + RunRecord.FORMAT_VERSION + ". Use the release of Millrace that wrote it.");
        }
        versionSeen = true;
    }

    private <R> R readFields(Class<R> type) throws IOException {
        RecordShape shape = RecordShape.of(type);
        @Nullable Object[] values = new Object[shape.parts().size()];
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            int index = shape.indexOf(name);
            JsonToken token = json.nextToken();
            if (name.equals(RunJson.VERSION)) {
                checkVersion(json.getIntValue());
            } else if (token == JsonToken.VALUE_NULL || index < 0 || unwanted.contains(name)) {
                json.skipChildren();
            } else {
                values[index] = read(shape.parts().get(index).component().getGenericType());
            }
        }
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null) {
                values[i] = absent(shape.parts().get(i));
            }
        }
        try {
            return type.cast(shape.constructor().newInstance(values));
        } catch (ReflectiveOperationException e) {
            throw new JsonParseException(json, "its values do not fit together", e);
        }
    }

    private @Nullable Object absent(RecordShape.Part part) throws IOException {
        Class<?> type = part.component().getType();
        if (type == List.class) {
            return List.of();
        }
        if (type == Map.class) {
            return Map.of();
        }
        if (part.isNullable()) {
            return null;
        }
        throw new JsonParseException(json, "\"" + part.name() + "\" is missing");
    }

    private Object read(Type type) throws IOException {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType().equals(List.class) ? readList(arguments[0]) : readMap(arguments[1]);
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) {
            expect(JsonToken.START_OBJECT);
            return readFields(plain);
        }
        if (plain == long.class || plain == Long.class) {
            return json.getLongValue();
        }
        if (plain == int.class) {
            return json.getIntValue();
        }
        if (plain == boolean.class) {
            return json.getBooleanValue();
        }
        expect(JsonToken.VALUE_STRING);
        return plain == String.class ? json.getText() : parse(json.getText(), plain);
    }

    private Object parse(String text, Class<?> type) throws IOException {
        if (type == Instant.class) {
            try {
                return Instant.parse(text);
            } catch (DateTimeException e) {
                throw new JsonParseException(json, "\"" + text + "\" is not a time", e);
            }
        }
        for (Object choice : type.getEnumConstants()) {
            if (((Enum<?>) choice).name().equalsIgnoreCase(text)) {
                return choice;
            }
        }
        throw new JsonParseException(json, "\"" + json.currentName() + "\" cannot be \"" + text + "\"");
    }

    private List<Object> readList(Type element) throws IOException {
        expect(JsonToken.START_ARRAY);
        List<Object> list = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            list.add(read(element));
        }
        return list;
    }

    private Map<String, Object> readMap(Type value) throws IOException {
        expect(JsonToken.START_OBJECT);
        Map<String, Object> map = new HashMap<>();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            map.put(key, read(value));
        }
        return map;
    }

    private void expect(JsonToken token) throws IOException {
        if (json.currentToken() != token) {
            throw new JsonParseException(json, "\"" + json.currentName() + "\" holds the wrong kind of value");
        }
    }
}
