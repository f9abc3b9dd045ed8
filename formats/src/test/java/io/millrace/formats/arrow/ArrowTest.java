package io.millrace.formats.arrow;

import static io.millrace.formats.write.Rows.assertFails;
import static io.millrace.formats.write.Rows.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.FileTable;
import io.millrace.formats.ReadLog;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.SchemaText;
import io.millrace.formats.Table;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.write.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowTest {
    @TempDir
    Path folder;

    private static FileTable open(Path... files) throws IOException {
        return ArrowTable.open(Rows.CONF, "input", Rows.statuses(files), ReadOptions.INFERRED);
    }

    private Path write(Schema schema, FileCodec codec, Batch... batches) throws IOException {
        WriteOptions write = new WriteOptions(FileFormat.ARROW, codec, Map.of());
        return Rows.write(Files.createTempFile(folder, "", ".arrow"), schema, write, 1 << 20, batches);
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "LZ4", "ZSTD"})
    void everyTypeSurvivesArrowsOwnReaderAndWriter(FileCodec codec) throws IOException {
        Batch[] batches = {Rows.random(Rows.EVERY_TYPE, 5001), Rows.random(Rows.EVERY_TYPE, 3)};
        List<String> expected = Rows.spelled(Rows.EVERY_TYPE, List.of(batches));
        Path ours = write(Rows.EVERY_TYPE, codec, batches);
        Path theirs = folder.resolve("stream.arrows");
        try (BufferAllocator allocator = new RootAllocator();
                ArrowFileReader reader =
                        new ArrowFileReader(FileChannel.open(ours), allocator, CommonsCompressionFactory.INSTANCE);
                ArrowStreamWriter writer =
                        new ArrowStreamWriter(reader.getVectorSchemaRoot(), null, Files.newOutputStream(theirs))) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            for (Batch batch : batches) {
                assertThat(reader.loadNextBatch()).isTrue();
                // The validator does not know maps.
                root.getFieldVectors().stream()
                        .filter(vector -> !(vector instanceof MapVector))
                        .forEach(ValueVectorUtility::validateFull);
                for (int column = 0; column < batch.columns().size(); column++) {
                    assertSameValues(
                            root.getVector(column),
                            Rows.EVERY_TYPE.field(column).type(),
                            batch.column(column));
                }
                writer.writeBatch();
            }
        }
        for (Path file : List.of(ours, theirs)) {
            Table table = open(file);
            assertThat(table.schema()).isEqualTo(Rows.EVERY_TYPE);
            assertThat(read(table)).isEqualTo(expected);
            assertThat(read(table, Files.size(file) / 7)).isEqualTo(expected);
        }
    }

    /** Bitmaps and offsets must go on where the batch before left off, and nothing may stay from an earlier message. */
    @ParameterizedTest
    @EnumSource(names = {"NONE", "LZ4"})
    void joinsBatchesOfAnySizeIntoMessages(FileCodec codec) throws IOException {
        Batch all = Rows.random(Rows.EVERY_TYPE, 6000);
        List<Batch> batches = new ArrayList<>();
        for (int from = 0, size = 0; from + size <= all.size(); from += size, size = (size + 1) % 43) {
            batches.add(all.slice(from, from + size));
        }

        Path file = write(Rows.EVERY_TYPE, codec, batches.toArray(Batch[]::new));

        assertThat(read(open(file))).isEqualTo(Rows.spelled(Rows.EVERY_TYPE, batches));
        try (BufferAllocator allocator = new RootAllocator();
                ArrowFileReader reader =
                        new ArrowFileReader(FileChannel.open(file), allocator, CommonsCompressionFactory.INSTANCE)) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            assertThat(reader.getRecordBlocks()).hasSizeBetween(2, batches.size() / 4);
            for (int from = 0; reader.loadNextBatch(); from += root.getRowCount()) {
                Batch expected = all.slice(from, from + root.getRowCount());
                for (int column = 0; column < expected.columns().size(); column++) {
                    assertSameValues(
                            root.getVector(column),
                            Rows.EVERY_TYPE.field(column).type(),
                            expected.column(column));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 24, 25})
    void spellsOutCodesOfEveryLength(int longest) throws IOException {
        int[] offsets = new int[longest + 2];
        Arrays.setAll(offsets, entry -> 3 + entry * (entry - 1) / 2);
        byte[] letters = new byte[offsets[longest + 1]];
        for (int at = 0; at < letters.length; at++) {
            letters[at] = (byte) ('a' + at % 26);
        }
        int[] codes = new Random(1).ints(500, 0, longest + 1).toArray();
        BytesColumn dictionary = new BytesColumn(longest + 1, letters, offsets, null);
        Batch batch = new Batch(codes.length, List.of(new DictionaryColumn(codes.length, codes, dictionary, null)));
        Schema schema = Schema.of(new Field("text", DataType.STRING));

        assertThat(read(open(write(schema, FileCodec.NONE, batch, batch))))
                .isEqualTo(Rows.spelled(schema, List.of(batch, batch)));
    }

    @Test
    void compressesOnlyMostlyNullColumnsOnRequest() throws IOException {
        int rows = 20_000;
        boolean[] nulls = new boolean[rows];
        Arrays.fill(nulls, rows / 10, rows, true);
        long[] ones = new long[rows];
        Arrays.fill(ones, 1);
        Batch batch = new Batch(rows, List.of(new LongColumn(rows, ones, nulls), new LongColumn(rows, ones, null)));
        Schema schema = Schema.of(new Field("sparse", DataType.BIGINT), new Field("full", DataType.BIGINT));
        WriteOptions write = new WriteOptions(FileFormat.ARROW, FileCodec.LZ4, Map.of("compress", "sparse"));

        Path file = Rows.write(folder.resolve("sparse.arrow"), schema, write, 1 << 20, batch);

        assertThat(Files.size(file)).isBetween(8L * rows, 9L * rows);
        assertThat(read(open(file))).isEqualTo(Rows.spelled(schema, List.of(batch)));
    }

    @Test
    void lz4FramesHoldBlocksThatShrinkAndBlocksThatDoNot() throws IOException {
        byte[] plain = new byte[200_000];
        new Random(1).nextBytes(plain);
        Arrays.fill(plain, 70_000, 190_000, (byte) 7);
        byte[] frame = new byte[(int) Lz4Frames.bound(plain.length)];
        int length = Lz4Frames.compress(plain, 0, plain.length, frame);
        ByteBuffer expanded = ByteBuffer.allocate(plain.length);

        Lz4Frames.decompress(ByteBuffer.wrap(frame, 0, length), expanded);

        assertThat(expanded.array()).isEqualTo(plain);
        assertThat(new LZ4FrameInputStream(new ByteArrayInputStream(frame, 0, length)).readAllBytes())
                .isEqualTo(plain);
    }

    @Test
    void spendsNoBytesOnNullRowsOfCodedStrings() throws IOException {
        int rows = 1000;
        boolean[] nulls = new boolean[rows];
        Arrays.fill(nulls, 1, rows, true);
        BytesColumn dictionary = new BytesColumn(1, "x".repeat(100).getBytes(UTF_8), new int[] {0, 100}, null);
        Batch batch = new Batch(rows, List.of(new DictionaryColumn(rows, new int[rows], dictionary, nulls)));
        Schema schema = Schema.of(new Field("text", DataType.STRING));

        Path file = write(schema, FileCodec.NONE, batch);

        assertThat(Files.size(file)).isLessThan(6L * rows);
        assertThat(read(open(file))).isEqualTo(Rows.spelled(schema, List.of(batch)));
    }

    private static void assertSameValues(FieldVector theirs, DataType type, Column ours) {
        for (int row = 0; row < ours.size(); row += 7) {
            assertThat(plain(type, theirs.getObject(row))).isEqualTo(Values.get(type, ours, row));
        }
    }

    /** Arrow's boxed value as ours. */
    private static Object plain(DataType type, Object value) {
        if (value == null) {
            return null;
        }
        List<DataType> children = new Schema(type.children()).types();
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT -> ((Number) value).longValue();
            case STRING -> value.toString();
            case DATE -> LocalDate.ofEpochDay((Integer) value);
            case TIMESTAMP -> LocalDateTime.of(1970, 1, 1, 0, 0).plusNanos(1000 * (Long) value);
            case LIST ->
                ((List<?>) value)
                        .stream().map(item -> plain(children.get(0), item)).toList();
            case STRUCT ->
                type.children().stream()
                        .map(field -> plain(field.type(), ((Map<?, ?>) value).get(field.name())))
                        .toList();
            case MAP -> {
                Map<Object, Object> entries = new HashMap<>();
                for (Object entry : (List<?>) value) {
                    Map<?, ?> pair = (Map<?, ?>) entry;
                    entries.put(pair.get("key").toString(), plain(children.get(1), pair.get("value")));
                }
                yield entries;
            }
            default -> value;
        };
    }

    @Test
    void filesAreMatchedByNameAndWidened() throws IOException {
        Schema first = SchemaText.parse("a int, b string");
        Schema second = SchemaText.parse("B string, a decimal(5,1), c boolean");
        FileTable table = open(
                write(first, FileCodec.NONE, row(first, 1, "x")),
                write(first, FileCodec.NONE),
                write(second, FileCodec.LZ4, row(second, "y", new BigDecimal("2.5"), true)));
        assertThat(read(table)).containsExactly("1.0|x|∅", "2.5|y|true");
        assertThat(read(table.only(List.of(2)))).containsExactly("2.5|y|true");
    }

    private static Batch row(Schema schema, Object... values) {
        return new Batch(
                1,
                IntStream.range(0, values.length)
                        .mapToObj(i -> Values.column(schema.field(i).type(), List.of(values[i])))
                        .toList());
    }

    @Test
    void splitsAreEvenAndSamplesAreSpread() throws IOException {
        Schema schema = SchemaText.parse("id bigint, s string");
        Scan scan = Rows.scan(open(write(schema, FileCodec.ZSTD, Rows.random(schema, 100_000))));
        assertThat(scan.rows()).isEqualTo(100_000);
        assertThat(scan.decodedBytes(0)).isEqualTo(800_000);
        long quarter = scan.storedBytes() / 4;
        assertThat(scan.splits(quarter)).hasSize(4).allMatch(split -> Math.abs(split.storedBytes() - quarter) < 100);
        long[] ids = scan.sample(1000).stream()
                .flatMapToLong(batch -> Arrays.stream(((LongColumn) batch.column(0)).values(), 0, batch.size()))
                .toArray();
        assertThat(ids).hasSize(1000).isSorted().doesNotHaveDuplicates();
        assertThat(ids[500]).isBetween(48_000L, 52_000L);
    }

    @Test
    void longValuesComeInShortBatches() throws IOException {
        Schema schema = SchemaText.parse("l array<string>");
        Column lists = Values.column(schema.field(0).type(), Collections.nCopies(40, List.of("x".repeat(100_000))));
        Table table = open(write(schema, FileCodec.ZSTD, new Batch(40, List.of(lists))));
        assertThat(Rows.batches(Rows.scan(table), Long.MAX_VALUE, ReadLog.STRICT))
                .extracting(Batch::size)
                .containsExactly(20, 20);
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "LZ4", "ZSTD"})
    void damageIsReportedWithTheFile(FileCodec codec) throws IOException {
        Schema schema = SchemaText.parse("id bigint, l array<struct<s:string>>");
        Path file = write(schema, codec, Rows.random(schema, 20));
        byte[] sound = Files.readAllBytes(file);
        int failures = 0;
        for (int at = 0; at < sound.length; at += 3) {
            byte[] damaged = sound.clone();
            damaged[at] ^= 0x55;
            Files.write(file, damaged);
            try {
                Rows.batches(Rows.scan(open(file)), Long.MAX_VALUE, ReadLog.STRICT);
            } catch (MillraceException e) {
                assertThat(e).hasMessageContaining(file.getFileName().toString());
                failures++;
            }
        }
        assertThat(failures).isGreaterThan(50);
        Files.write(file, Arrays.copyOf(sound, sound.length - 1));
        assertFails(() -> open(file), ErrorCode.CORRUPT_FILE, "cut short");
    }

    @Test
    void aFileThatChangesAfterPlanningIsNotRead() throws IOException {
        Schema schema = SchemaText.parse("id bigint");
        Path file = write(schema, FileCodec.NONE, Rows.random(schema, 5));
        Scan scan = Rows.scan(open(file));
        Files.write(file, new byte[1], StandardOpenOption.APPEND);
        assertFails(() -> Rows.batches(scan, 1 << 20, ReadLog.STRICT), ErrorCode.IO_ERROR, "changed");
    }

    @Test
    void narrowedNumbersDoNotPassForIntegers() throws IOException {
        Schema schema = Schema.of(new Field("price", DataType.decimal(10, 2)));
        Map<String, String> options = Map.of("numbers", "narrow", "max-file-size", "20m");
        Path file = folder.resolve("narrow.arrow");
        ArrowBatchWriter writer =
                new ArrowBatchWriter(Files.newOutputStream(file), schema, FileCodec.NONE, options, 1 << 20);
        writer.continueIn(OutputStream::nullOutputStream, options);
        writer.accept(new Batch(1, List.of(new LongColumn(1, new long[] {99}, null))));
        writer.finish();

        assertFails(() -> Rows.read(open(file)), ErrorCode.UNSUPPORTED, "\"price\"", "millrace.narrow");
    }
}
