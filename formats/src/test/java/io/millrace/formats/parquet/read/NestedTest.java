package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Scans.assertFails;
import static io.millrace.formats.parquet.read.Scans.open;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import io.millrace.formats.Table;
import io.millrace.formats.parquet.write.ParquetBatchWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NestedTest {
    private static final List<DataType> PRIMITIVES = List.of(
            DataType.INT, DataType.STRING, DataType.BOOLEAN, DataType.DOUBLE, DataType.decimal(30, 2), DataType.BINARY);

    @TempDir
    Path folder;

    @Test
    void randomTypesSurviveOurWriterAndDuckDbs() throws Exception {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            Schema schema = Schema.of(
                    new Field("id", DataType.BIGINT),
                    new Field("a", type(random, 1 + seed % 4)),
                    new Field("b", type(random, 2)));
            List<Batch> batches = new ArrayList<>();
            for (int batch = 0; batch < 3; batch++) {
                batches.add(batch(schema, 1000L * batch, random));
            }
            List<List<Object>> expected = Scans.rows(schema, batches);
            Path ours = write("ours" + seed, schema, batches);
            assertThat(open(ours).schema()).isEqualTo(schema);
            assertThat(DuckDb.read(ours)).as("seed %d", seed).isEqualTo(expected);
            assertReads(ours, expected);
            assertReads(
                    DuckDb.write(
                            folder.resolve("duck" + seed), "from '" + ours + "'", "parquet_version v" + (1 + seed % 2)),
                    expected);
        }
    }

    /** Whole, cut inside row groups, and sampled. */
    private static void assertReads(Path file, List<List<Object>> expected) throws IOException {
        Table table = open(file);
        assertThat(Scans.rows(table, 1)).isEqualTo(expected);
        assertThat(Scans.rows(table, 7)).isEqualTo(expected);
        assertThat(Scans.rows(table.schema(), Scans.all(table).sample(400)))
                .hasSize(Math.min(400, expected.size()))
                .allSatisfy(row -> assertThat(row).isEqualTo(expected.get(((Long) row.get(0)).intValue())));
    }

    @ParameterizedTest
    @EnumSource(WriterVersion.class)
    void oldLayoutsAreResolvedByTheSpecificationsRules(WriterVersion version) throws Exception {
        String fields = """
                required int64 id;
                repeated int32 bare;
                optional group two (LIST) { repeated int32 element; }
                optional group pairs (LIST) { repeated group element { required int32 x; optional int32 y; } }
                optional group avro (LIST) { repeated group array { required int32 x; } }
                optional group thrift (LIST) { repeated group thrift_tuple { required int32 x; } }
                required group hive (LIST) { repeated group bag { optional int32 array_element; } }
                optional group inner (LIST) { repeated group array (LIST) { repeated int32 array; } }
                optional group holder (LIST) { repeated group list { repeated int32 x; } }
                optional group old (MAP_KEY_VALUE) { repeated group map { required int32 k; required int32 v; } }
                required group keys (MAP) { repeated group key_value { required int32 key; } }
                required group plain { required int32 x; }
                """;
        int rows = 3000;
        IntFunction<List<?>> stored = row -> {
            List<Integer> items = IntStream.range(row, row + row % 4).boxed().toList();
            List<?> singles = List.of(items.stream().map(List::of).toList());
            List<?> twins =
                    List.of(items.stream().map(item -> List.of(item, -item)).toList());
            List<?> lists = List.of(List.of(List.of(items), List.of(List.of())));
            return asList(
                    (long) row,
                    items,
                    row % 5 == 0 ? null : List.of(items),
                    twins,
                    singles,
                    singles,
                    singles,
                    lists,
                    lists,
                    twins,
                    singles,
                    List.of(row));
        };
        Path file = ParquetJava.write(
                folder.resolve("f"),
                fields,
                writer -> writer.withWriterVersion(version).withPageRowCountLimit(37),
                rows,
                stored);

        assertThat(open(file).schema())
                .hasToString("id bigint, bare list<element int>, two list<element int>,"
                        + " pairs list<element struct<x int, y int>>, avro list<element struct<x int>>,"
                        + " thrift list<element struct<x int>>, hive list<element int>,"
                        + " inner list<element list<element int>>, holder list<element struct<x list<element int>>>,"
                        + " old map<key int, value int>, keys list<element int>, plain struct<x int>");
        List<List<Object>> expected = new ArrayList<>();
        for (long row = 0; row < rows; row++) {
            List<Long> items = LongStream.range(row, row + row % 4).boxed().toList();
            List<?> singles = items.stream().map(List::of).toList();
            expected.add(asList(
                    row,
                    items,
                    row % 5 == 0 ? null : items,
                    items.stream().map(item -> List.of(item, -item)).toList(),
                    singles,
                    singles,
                    items,
                    List.of(items, List.of()),
                    List.of(List.of(items), List.of(List.of())),
                    items.stream().collect(Collectors.toMap(item -> item, item -> -item)),
                    items,
                    List.of(row)));
        }
        assertReads(file, expected);
        ParquetJava.editFooter(
                file,
                footer ->
                        footer.getRow_groups().get(0).getColumns().forEach(chunk -> chunk.unsetOffset_index_length()));
        assertReads(file, expected);
    }

    @Test
    void bitPackedLevelsAreReadFromTheTop() {
        int[] levels = new int[8];
        HybridDecoder.ofBitsFromTop(Slice.copyOf(new byte[] {0b00000101, 0b00111001, 0b01110111}), 3)
                .read(levels, 0, 8);
        assertThat(levels).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @Test
    void longListsAndWideValuesShortenBatches() throws Exception {
        Path file = DuckDb.write(
                folder.resolve("f.parquet"),
                "select i, case when i between 100 and 119 then range(100000) else [i] end l,"
                        + " case when i > 4800 then [i || repeat('x', 50000), 'y'] end s from range(5000) t(i)");
        Table table = open(file);
        List<Batch> batches = Scans.batches(Scans.all(table));
        assertThat(batches).allMatch(batch -> batch.valueBytes(0, batch.size()) < 2L * Batch.TARGET_BYTES);
        assertThat(DuckDb.read(DuckDb.write(
                        folder.resolve("difference"),
                        "select count(*) from (from '" + file + "' except from '"
                                + write("copy", table.schema(), batches) + "')")))
                .containsExactly(List.of(0L));
    }

    @Test
    void nestedTypesAreMergedByName() throws Exception {
        Path first = DuckDb.write(folder.resolve("a"), "select [{'x': 1, 'y': 'a'}, null] l, map {1: 1.5} m");
        Path second = DuckDb.write(
                folder.resolve("b"), "select [{'z': [true], 'X': 5000000000}] l, map {2::bigint: 10.25} m, {'q': 1} s");
        Table table = open(first, second);
        assertThat(table.schema())
                .hasToString("l list<element struct<x bigint, y string, z list<element boolean>>>,"
                        + " m map<key bigint, value decimal(4,2)>, s struct<q int>");
        assertThat(Scans.rows(table, 1))
                .containsExactly(
                        asList(asList(asList(1L, "a", null), null), Map.of(1L, new BigDecimal("1.50")), null),
                        asList(
                                List.of(asList(5_000_000_000L, null, List.of(true))),
                                Map.of(2L, new BigDecimal("10.25")),
                                List.of(1L)));
        Path third = DuckDb.write(folder.resolve("c"), "select [{'x': 'one'}] l");
        assertFails(() -> open(first, third), ErrorCode.SCHEMA_MISMATCH, "\"l\"", first.toString(), third.toString());
    }

    @Test
    void nestingHasALimit() throws Exception {
        DataType type = DataType.INT;
        Object value = 7L;
        for (int depth = 0; depth < 100; depth++) {
            type = list(type);
            value = List.of(value);
        }
        Schema deepest = Schema.of(new Field("l", type));
        Path file = write("f", deepest, List.of(new Batch(1, List.of(Values.column(type, List.of(value))))));
        assertThat(Scans.rows(open(file), 1)).containsExactly(List.of(value));

        Schema deeper = Schema.of(new Field("l", list(type)));
        assertFails(() -> write("g", deeper, List.of()), ErrorCode.UNSUPPORTED, "\"l\"", "100 deep");
        String fields = "required group g {".repeat(101) + "required int32 x;" + "}".repeat(101);
        Path theirs = ParquetJava.write(folder.resolve("h"), fields, writer -> writer, 0, row -> List.of());
        assertFails(() -> open(theirs), ErrorCode.UNSUPPORTED_FILE, "100 deep");
    }

    @Test
    void whatParquetCannotHoldIsRefusedByName() {
        Schema empty = Schema.of(new Field("s", DataType.nested(DataType.Kind.STRUCT, List.of())));
        assertFails(() -> write("f", empty, List.of()), ErrorCode.UNSUPPORTED, "\"s\"", "without fields");
        DataType map = map(DataType.INT, DataType.INT);
        Batch nullKey = new Batch(1, List.of(Values.column(map, List.of(Collections.singletonMap(null, 1)))));
        assertFails(
                () -> write("g", Schema.of(new Field("m", map)), List.of(nullKey)),
                ErrorCode.INVALID_ARGUMENT,
                "\"m\"",
                "null key");
    }

    @Test
    void damagedLevelsNeverCrashTheReader() throws Exception {
        Path file = DuckDb.write(
                folder.resolve("f"),
                "select [{'a': i, 'b': [i::varchar, null]}, null][1:i % 3] l from range(40) t(i)",
                "compression uncompressed");
        byte[] sound = Files.readAllBytes(file);
        int refused = 0;
        for (int at = 4; at < sound.length - 8; at++) {
            byte[] damaged = sound.clone();
            damaged[at] ^= (byte) (1 << at % 8);
            Files.write(file, damaged);
            try {
                Scans.rows(open(file), 2);
            } catch (MillraceException e) {
                assertThat(e).hasMessageContaining(file.toString());
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(50);
    }

    private Path write(String name, Schema schema, List<Batch> batches) throws IOException {
        Path file = folder.resolve(name + ".parquet");
        try (OutputStream out = Files.newOutputStream(file)) {
            ParquetBatchWriter writer = new ParquetBatchWriter(out, schema, FileCodec.SNAPPY, 0);
            for (Batch batch : batches) {
                writer.accept(batch);
            }
            writer.finish();
        }
        return file;
    }

    /** Some null rows still own children, as after an outer join. */
    private static Batch batch(Schema schema, long firstId, Random random) {
        List<Column> columns = new ArrayList<>();
        columns.add(Values.column(
                DataType.BIGINT,
                LongStream.range(firstId, firstId + 1000).boxed().toList()));
        for (DataType type : schema.types().subList(1, schema.size())) {
            int distinct = random.nextBoolean() ? 5 : 1 << 30;
            Column column = Values.column(
                    type,
                    Stream.generate(() -> value(type, random, distinct))
                            .limit(1000)
                            .toList());
            boolean[] nulls = new boolean[1000];
            for (int row = 0; row < nulls.length; row++) {
                nulls[row] = column.isNull(row) || random.nextInt(20) == 0;
            }
            columns.add(column.withNulls(nulls));
        }
        return new Batch(1000, columns);
    }

    private static DataType type(Random random, int depth) {
        if (depth == 0) {
            return PRIMITIVES.get(random.nextInt(PRIMITIVES.size()));
        }
        DataType inner = type(random, depth - 1);
        return switch (random.nextInt(3)) {
            case 0 -> list(inner);
            case 1 -> map(PRIMITIVES.get(random.nextInt(2)), inner);
            default ->
                DataType.nested(
                        DataType.Kind.STRUCT,
                        List.of(new Field("p", type(random, random.nextInt(depth))), new Field("q", inner)));
        };
    }

    private static DataType list(DataType element) {
        return DataType.nested(DataType.Kind.LIST, List.of(new Field("element", element)));
    }

    private static DataType map(DataType key, DataType value) {
        return DataType.nested(DataType.Kind.MAP, List.of(new Field("key", key), new Field("value", value)));
    }

    private static Object value(DataType type, Random random, int distinct) {
        return random.nextInt(6) == 0 ? null : present(type, random, distinct);
    }

    private static Object present(DataType type, Random random, int distinct) {
        int number = random.nextInt(distinct);
        List<DataType> children = new Schema(type.children()).types();
        return switch (type.kind()) {
            case LIST ->
                Stream.generate(() -> value(children.get(0), random, distinct))
                        .limit(random.nextInt(4))
                        .toList();
            case STRUCT ->
                children.stream().map(child -> value(child, random, distinct)).toList();
            case MAP -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                for (int left = random.nextInt(3); left > 0; left--) {
                    entries.put(present(children.get(0), random, distinct), value(children.get(1), random, distinct));
                }
                yield entries;
            }
            case BOOLEAN -> number % 2 == 0;
            case STRING -> "é" + number;
            case BINARY -> BigInteger.valueOf(number).toByteArray();
            case DECIMAL -> new BigDecimal(BigInteger.valueOf(-number).pow(3), 2);
            default -> number;
        };
    }
}
