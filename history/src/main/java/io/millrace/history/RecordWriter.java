package io.millrace.history;

import com.fasterxml.jackson.core.JsonGenerator;
import io.millrace.core.RunRecord;
import io.millrace.core.SpeculativeCopy;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes Java records as JSON. A data-binding library would take longer to start than a small run takes to record. */
final class RecordWriter {
    private RecordWriter() {}

    static void writeFields(JsonGenerator json, Record record) throws IOException {
        for (RecordShape.Part part : RecordShape.of(record.getClass()).parts()) {
            json.writeFieldName(part.name());
            write(json, part.of(record));
        }
        if (record instanceof RunRecord.Stage stage) {
            // For scripts. It follows from the attempts, so it is not read back.
            json.writeFieldName("copies");
            write(json, SpeculativeCopy.among(stage.attempts()));
        }
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value instanceof Record record) {
            json.writeStartObject();
            writeFields(json, record);
            json.writeEndObject();
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object element : list) {
                write(json, element);
            }
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                json.writeFieldName(entry.getKey().toString());
                write(json, entry.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof Enum<?> choice) {
            json.writeString(Shown.of(choice));
        } else if (value instanceof Instant time) {
            json.writeString(time.toString());
        } else {
            json.writeObject(value);
        }
    }
}
