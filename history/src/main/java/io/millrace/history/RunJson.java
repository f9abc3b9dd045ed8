package io.millrace.history;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON of reports and of the history: objects that state their format version. Streams are left open. */
public final class RunJson {
    static final String VERSION = "format_version";
    private static final JsonFactory FACTORY = new JsonFactory()
            .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
            .disable(JsonParser.Feature.AUTO_CLOSE_SOURCE);

    private RunJson() {}

    /** Writes a record with indents, for people to read. */
    public static void write(RunRecord run, OutputStream out) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(out).useDefaultPrettyPrinter()) {
            writeLine(json, run);
        }
    }

    /** The same for several records, as an array. */
    public static void write(List<RunRecord> runs, OutputStream out) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(out).useDefaultPrettyPrinter()) {
            json.writeStartArray();
            for (RunRecord run : runs) {
                writeObject(json, run);
            }
            json.writeEndArray();
            json.writeRaw('\n');
        }
    }

    /** Of an array, it reads the last record. {@code source} names the file in errors. */
    public static RunRecord read(InputStream in, String source) throws IOException {
        return readOne(in, source, RunRecord.class, Set.of());
    }

    static void writeLines(Collection<? extends Record> records, OutputStream out) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(out).setRootValueSeparator(null)) {
            for (Record record : records) {
                writeLine(json, record);
            }
        }
    }

    static <R> R readOne(InputStream in, String source, Class<R> type, Set<String> unwanted) throws IOException {
        List<R> records = readLines(in, source, type, unwanted);
        if (records.size() != 1) {
            throw corrupt(source, "it holds " + records.size() + " objects", null);
        }
        return records.get(0);
    }

    static <R> List<R> readLines(InputStream in, String source, Class<R> type, Set<String> unwanted)
            throws IOException {
        List<R> records = new ArrayList<>();
        try (JsonParser json = FACTORY.createParser(in)) {
            while (json.nextToken() != null) {
                boolean isArray = json.isExpectedStartArrayToken();
                if (isArray) {
                    json.nextToken();
                }
                R last;
                do {
                    last = new RecordReader(json, source, unwanted).readVersioned(type);
                } while (isArray && json.nextToken() != JsonToken.END_ARRAY);
                records.add(last);
            }
        } catch (JsonProcessingException e) {
            throw corrupt(source, e.getOriginalMessage(), e);
        } catch (CharConversionException e) {
            throw corrupt(source, "it is not text", e);
        }
        return records;
    }

    private static void writeLine(JsonGenerator json, Record record) throws IOException {
        writeObject(json, record);
        json.writeRaw('\n');
    }

    private static void writeObject(JsonGenerator json, Record record) throws IOException {
        json.writeStartObject();
        json.writeNumberField(VERSION, RunRecord.FORMAT_VERSION);
        RecordWriter.writeFields(json, record);
        json.writeEndObject();
    }

    private static MillraceException corrupt(String source, String problem, @Nullable Throwable cause) {
        return new MillraceException(
                ErrorCode.CORRUPT_FILE,
                source + " is not a run record: " + problem + ". Restore the file or remove it.",
                cause);
    }
}
