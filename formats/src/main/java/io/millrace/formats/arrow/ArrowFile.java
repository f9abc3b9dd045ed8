package io.millrace.formats.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileVersion;
import io.millrace.formats.MalformedException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** The fields and record batches of a file, in Arrow's file format or its stream format. */
final class ArrowFile {
    private static final byte[] FEATHER_1 = "FEA1".getBytes(US_ASCII);

    /**
     * A record batch.
     *
     * @param dictionaries the offsets of the messages that make up its dictionaries, in order
     */
    record Block(long offset, long end, long rows, long[] dictionaries) implements Serializable {}

    private final FileStatus status;
    private final FileVersion version;
    private final List<Block> blocks = new ArrayList<>();
    private final Map<Long, List<Long>> messagesByDictionary = new LinkedHashMap<>();
    private List<StoredField> fields = List.of();
    private long[] dictionaries = {};
    private long offset;

    private ArrowFile(FileStatus status) {
        this.status = status;
        this.version = FileVersion.of(status);
    }

    static ArrowFile read(Configuration conf, FileStatus status) throws IOException {
        ArrowFile file = new ArrowFile(status);
        FileVersion version = file.version;
        try (MessageFile in = new MessageFile(conf, version)) {
            if (has(in, 0, ArrowBatchWriter.MAGIC)) {
                file.readFooter(in);
            } else if (in.read(0, Integer.BYTES).getInt() == ArrowBatchWriter.CONTINUATION) {
                file.readStream(in);
            } else {
                throw version.unsupported(
                        has(in, 0, FEATHER_1)
                                ? "is in Feather's version 1. Write it with version 2."
                                : "is not an Arrow IPC file. Give its --input-format.");
            }
        } catch (RuntimeException e) {
            throw version.corrupt("its metadata", file.offset, e);
        }
        return file;
    }

    FileStatus status() {
        return status;
    }

    FileVersion version() {
        return version;
    }

    List<StoredField> fields() {
        return fields;
    }

    List<Block> blocks() {
        return blocks;
    }

    Schema schema() {
        List<Field> columns = new ArrayList<>();
        for (StoredField field : fields) {
            columns.add(new Field(field.name(), field.type()));
        }
        return new Schema(columns);
    }

    private static boolean has(MessageFile in, long at, byte[] magic) throws IOException {
        return Arrays.equals(in.read(at, magic.length).array(), magic);
    }

    private void readFooter(MessageFile in) throws IOException {
        offset = status.getLen() - ArrowBatchWriter.MAGIC.length;
        MalformedException.check(has(in, offset, ArrowBatchWriter.MAGIC), "it is cut short");
        offset -= Integer.BYTES;
        int length = in.read(offset, Integer.BYTES).getInt();
        Footer footer = Footer.getRootAsFooter(in.read(offset - length, length));
        readSchema(footer.schema());
        for (int i = 0; i < footer.dictionariesLength(); i++) {
            offset = footer.dictionaries(i).offset();
            add(in.requiredMessage(offset));
        }
        for (int i = 0; i < footer.recordBatchesLength(); i++) {
            offset = footer.recordBatches(i).offset();
            add(in.requiredMessage(offset));
        }
    }

    private void readStream(MessageFile in) throws IOException {
        MessageFile.Located located = in.requiredMessage(0);
        MalformedException.check(
                located.message().headerType() == MessageHeader.Schema, "it does not start with a schema");
        readSchema((org.apache.arrow.flatbuf.Schema) located.message().header(new org.apache.arrow.flatbuf.Schema()));
        for (offset = located.end(); offset < status.getLen(); offset = located.end()) {
            located = in.message(offset);
            if (located == null) {
                MalformedException.check(
                        status.getLen() - offset <= 2 * Integer.BYTES, "more follows the end of its stream");
                return;
            }
            add(located);
        }
    }

    private void readSchema(org.apache.arrow.flatbuf.Schema schema) {
        if (schema.endianness() != Endianness.Little) {
            throw version.unsupported("is big-endian. Write it again on a little-endian machine.");
        }
        fields = SchemaDecoder.decode(schema);
    }

    private void add(MessageFile.Located located) {
        byte type = located.message().headerType();
        if (type == MessageHeader.RecordBatch) {
            long rows = ((RecordBatch) located.message().header(new RecordBatch())).length();
            MalformedException.check(rows >= 0, "a batch has a negative length");
            if (rows > 0) {
                blocks.add(new Block(offset, located.end(), rows, dictionaries));
            }
            return;
        }
        MalformedException.check(type == MessageHeader.DictionaryBatch, "a message is of an unknown kind");
        DictionaryBatch batch = (DictionaryBatch) located.message().header(new DictionaryBatch());
        if (!batch.isDelta()) {
            messagesByDictionary.remove(batch.id());
        }
        messagesByDictionary
                .computeIfAbsent(batch.id(), id -> new ArrayList<>())
                .add(offset);
        dictionaries = messagesByDictionary.values().stream()
                .flatMap(List::stream)
                .mapToLong(Long::longValue)
                .toArray();
    }
}
