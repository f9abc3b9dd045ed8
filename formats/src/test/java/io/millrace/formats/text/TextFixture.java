package io.millrace.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.Values;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import io.millrace.formats.ReadLog;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.formats.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Writes text files, and reads tables the way a driver does. */
public final class TextFixture {
    public static final Configuration CONF = new Configuration();

    private TextFixture() {}

    public static ReadOptions options(String... keysAndValues) {
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            values.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return ReadOptions.INFERRED.with(values);
    }

    public static FileStatus write(Path file, byte[] bytes) throws IOException {
        return status(Files.write(file, bytes));
    }

    public static FileStatus write(Path folder, String name, String text, FileCodec codec, int blockBytes)
            throws IOException {
        Configuration conf = new Configuration(CONF);
        conf.setInt("millrace.compression.block-size", blockBytes);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        byte[] raw = text.getBytes(UTF_8);
        // Hadoop's bzip2 has no small blocks, but streams may follow each other.
        int step = codec == FileCodec.BZIP2 ? blockBytes : raw.length;
        for (int at = 0; at < raw.length; at += step) {
            try (OutputStream out = TextCodecs.wrap(bytes, codec, conf)) {
                out.write(raw, at, Math.min(step, raw.length - at));
            }
        }
        return write(folder.resolve(name + TextCodecs.suffix(codec)), bytes.toByteArray());
    }

    public static FileStatus status(Path file) throws IOException {
        return FileSystem.getLocal(CONF).getFileStatus(new org.apache.hadoop.fs.Path(file.toUri()));
    }

    public static Scan scanAll(Table table) throws IOException {
        return table.scan(IntStream.range(0, table.schema().size()).boxed().toList(), null);
    }

    public static List<List<Object>> rows(Table table, long splitBytes, ReadLog log) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        for (Split split : scanAll(table).splits(splitBytes)) {
            try (BatchReader reader = split.open(CONF, log)) {
                for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                    rows.addAll(Values.rows(table.schema().types(), batch));
                }
            } catch (MillraceException failure) {
                split.confirmGuess(CONF);
                throw failure;
            }
        }
        return rows;
    }

    public static List<List<Object>> rows(Table table) throws IOException {
        return rows(table, Long.MAX_VALUE, ReadLog.STRICT);
    }
}
