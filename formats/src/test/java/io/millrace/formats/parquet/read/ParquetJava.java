package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;

/** Writes files with parquet-java, as Spark and Hive do. */
final class ParquetJava {
    interface Options extends UnaryOperator<ExampleParquetWriter.Builder> {}

    private ParquetJava() {}

    /** Each row is given as its physical values. A group is the list of its fields, and a repeated field a list too. */
    static Path write(Path file, String fields, Options options, int rows, IntFunction<List<?>> row)
            throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        ExampleParquetWriter.Builder builder = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(Scans.CONF)
                .withType(schema)
                .withMinRowCountForPageSizeCheck(1);
        try (ParquetWriter<Group> writer = options.apply(builder).build()) {
            for (int i = 0; i < rows; i++) {
                writer.write(fill(new SimpleGroup(schema), row.apply(i)));
            }
        }
        return file;
    }

    private static Group fill(Group group, List<?> values) {
        for (int field = 0; field < values.size(); field++) {
            boolean repeated = group.getType().getType(field).isRepetition(Type.Repetition.REPEATED);
            for (Object value : repeated ? (List<?>) values.get(field) : Collections.singletonList(values.get(field))) {
                add(group, field, value);
            }
        }
        return group;
    }

    private static void add(Group group, int column, Object value) {
        if (value instanceof List<?> fields) {
            fill(group.addGroup(column), fields);
        } else if (value instanceof Boolean flag) {
            group.add(column, flag);
        } else if (value instanceof Integer number) {
            group.add(column, number);
        } else if (value instanceof Long number) {
            group.add(column, number);
        } else if (value instanceof Float number) {
            group.add(column, number);
        } else if (value instanceof Double number) {
            group.add(column, number);
        } else if (value instanceof String text) {
            group.add(column, text);
        } else if (value != null) {
            group.add(column, Binary.fromConstantByteArray((byte[]) value));
        }
    }

    /** Changes a file's footer, to stand in for other writers. */
    static void editFooter(Path file, Consumer<FileMetaData> edit) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int length = Bytes.getInt(bytes, bytes.length - 8);
        int start = bytes.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
        edit.accept(footer);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, start);
        Util.writeFileMetaData(footer, out);
        Bytes.putInt(bytes, bytes.length - 8, out.size() - start);
        out.write(bytes, bytes.length - 8, 8);
        Files.write(file, out.toByteArray());
    }
}
