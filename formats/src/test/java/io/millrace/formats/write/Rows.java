package io.millrace.formats.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Scan;
import io.millrace.formats.SchemaText;
import io.millrace.formats.Split;
import io.millrace.formats.Table;
import io.millrace.formats.WriteOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Rows to write, and reading as a job does it. */
public final class Rows {
    public static final Configuration CONF = new Configuration();

    public static final String EVERY_TYPE_TEXT = "id bigint, b boolean, t tinyint, s smallint, i int, f float,"
            + " d double, narrow decimal(9,2), wide decimal(38,10), text string, bytes binary, day date, at timestamp,"
            + " local timestamp_ntz, list array<string>, pairs map<string,int>,"
            + " inner struct<a:int,b:array<struct<c:string>>>";

    public static final Schema EVERY_TYPE = SchemaText.parse(EVERY_TYPE_TEXT);

    private static final List<String> AWKWARD =
            List.of("", " ", "a,b", "\"", "x\ny", "\r\n", "\\N", "null", "é€😀", "\t", "a;b", " pad ", "\\", "plain");

    private Rows() {}

    /** Seeded values with nulls, after a first column that numbers the rows. */
    public static Batch random(Schema schema, int size) {
        Random random = new Random(size);
        List<Column> columns = new ArrayList<>();
        columns.add(new LongColumn(size, LongStream.range(0, size).toArray(), null));
        for (DataType type : schema.types().subList(1, schema.size())) {
            columns.add(Values.column(
                    type,
                    IntStream.range(0, size)
                            .mapToObj(row -> value(random, type))
                            .toList()));
        }
        return new Batch(size, columns);
    }

    private static Object value(Random random, DataType type) {
        if (random.nextInt(6) == 0) {
            return null;
        }
        return switch (type.kind()) {
            case NULL -> null;
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> (byte) random.nextInt();
            case SMALLINT -> (short) random.nextInt();
            case INT -> random.nextInt();
            case BIGINT -> random.nextLong();
            case FLOAT -> Float.intBitsToFloat(random.nextInt());
            case DOUBLE ->
                random.nextInt(9) == 0 ? Double.NEGATIVE_INFINITY : Double.longBitsToDouble(random.nextLong());
            case DECIMAL ->
                new BigDecimal(
                        new BigInteger(3 * type.precision() - 1, random)
                                .multiply(BigInteger.valueOf(random.nextInt(3) - 1)),
                        type.scale());
            case STRING -> AWKWARD.get(random.nextInt(AWKWARD.size())).repeat(1 + random.nextInt(2));
            case BINARY -> Arrays.copyOf(BigInteger.valueOf(random.nextLong()).toByteArray(), random.nextInt(5));
            case DATE -> LocalDate.ofEpochDay(random.nextInt(-50_000, 50_000));
            case TIMESTAMP, TIMESTAMP_NTZ ->
                LocalDateTime.ofEpochSecond(random.nextInt(), 1000 * random.nextInt(1_000_000), ZoneOffset.UTC);
            case STRUCT ->
                type.children().stream()
                        .map(field -> value(random, field.type()))
                        .toList();
            case LIST ->
                IntStream.range(0, random.nextInt(3))
                        .mapToObj(
                                element -> value(random, type.children().get(0).type()))
                        .toList();
            case MAP -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                for (int key = random.nextInt(3); key > 0; key--) {
                    entries.put("k" + key, value(random, type.children().get(1).type()));
                }
                yield entries;
            }
        };
    }

    public static Path write(Path file, Schema schema, WriteOptions options, long memoryBytes, Batch... batches)
            throws IOException {
        BatchSink sink = BatchWriters.open(Files.newOutputStream(file), schema, options, memoryBytes, CONF);
        for (Batch batch : batches) {
            sink.accept(batch);
        }
        sink.finish();
        return file;
    }

    public static List<FileStatus> statuses(Path... files) throws IOException {
        List<FileStatus> statuses = new ArrayList<>();
        for (Path file : files) {
            statuses.add(FileSystem.getLocal(CONF).getFileStatus(new org.apache.hadoop.fs.Path(file.toUri())));
        }
        return statuses;
    }

    public static Scan scan(Table table) throws IOException {
        return table.scan(IntStream.range(0, table.schema().size()).boxed().toList(), null);
    }

    public static List<Batch> batches(Scan scan, long splitBytes, ReadLog log) throws IOException {
        List<Batch> batches = new ArrayList<>();
        for (Split split : scan.splits(splitBytes)) {
            try (BatchReader reader = split.open(CONF, log)) {
                reader.drainTo(batch -> {
                    assertThat(batch.size()).isPositive();
                    assertThat(batch.columns()).allMatch(column -> column.size() == batch.size());
                    batches.add(batch);
                });
            }
        }
        return batches;
    }

    public static List<String> read(Table table, long splitBytes) throws IOException {
        return spelled(table.schema(), batches(scan(table), splitBytes, ReadLog.STRICT));
    }

    public static List<String> read(Table table) throws IOException {
        return read(table, Long.MAX_VALUE);
    }

    /** Each row as its values between bars, with a sign for null. */
    public static List<String> spelled(Schema schema, List<Batch> batches) {
        return batches.stream()
                .flatMap(batch -> Values.rows(schema.types(), batch).stream())
                .map(row -> row.stream().map(Rows::spelled).collect(Collectors.joining("|")))
                .toList();
    }

    private static String spelled(Object value) {
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : Objects.toString(value, "∅");
    }

    public static void assertFails(ThrowingCallable action, ErrorCode code, String... words) {
        assertThatThrownBy(action)
                .isInstanceOf(MillraceException.class)
                .hasMessageStartingWith(code.name())
                .hasMessageContainingAll(words);
    }
}
