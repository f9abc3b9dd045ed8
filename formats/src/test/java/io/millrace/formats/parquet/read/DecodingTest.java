package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Scans.open;
import static io.millrace.formats.parquet.read.Scans.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.formats.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecodingTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "PARQUET_1_0, SNAPPY, true, 20000", "PARQUET_1_0, UNCOMPRESSED, false, 7", "PARQUET_1_0, GZIP, true, 333",
        "PARQUET_2_0, ZSTD, true, 50", "PARQUET_2_0, LZ4_RAW, false, 20000", "PARQUET_2_0, UNCOMPRESSED, false, 11"
    })
    void readsWhatParquetJavaWrites(WriterVersion version, CompressionCodecName codec, boolean dictionary, int pageRows)
            throws Exception {
        Path file = AllTypes.write(
                folder.resolve("f"),
                6000,
                writer -> writer.withWriterVersion(version)
                        .withCompressionCodec(codec)
                        .withDictionaryEncoding(dictionary)
                        .withDictionaryPageSize(pageRows > 1000 ? 1 << 20 : 2000)
                        .withByteStreamSplitEncoding(!dictionary)
                        .withPageRowCountLimit(pageRows)
                        .withRowGroupRowCountLimit(5000));
        List<List<Object>> expected = DuckDb.read(file);
        assertThat(expected).hasSize(6000);
        assertThat(rows(open(file), 1)).isEqualTo(expected);
        assertThat(rows(open(file), 13)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"v1, snappy", "v2, zstd", "v1, lz4", "v2, gzip"})
    void readsWhatDuckDbWrites(String version, String codec) throws Exception {
        String query = """
                select i, n % 2 = 0 flag, (n % 256 - 128)::tinyint i8, (-n)::smallint i16, (n % 256)::utinyint u8,
                  (65535 - n)::usmallint u16, (4294967295 - n)::uinteger u32, hash(n) u64, (n / 7)::float f, n / 7 d,
                  (n / -100)::decimal(9,2) d9, (n / 8)::decimal(18,3) d18, hash(n)::decimal(30,4) * -1000 d38,
                  'é' || n % 5 few, repeat('x', n % 40) || n many, encode(n::varchar) bytes, date '1960-01-01' + n::int as day,
                  make_timestamp(n * 1234567 - 1000000000) ntz, to_timestamp(n) utc, epoch_ms(-n)::timestamp_ms ms,
                  null::int nothing
                from (select i, case when i < 5000 or hash(i) % 4 > 0 then i end n from range(10000) t(i))""";
        Path file = DuckDb.write(folder.resolve("f"), query, "parquet_version " + version, "compression " + codec);
        Table table = open(file);
        assertThat(table.schema().types().toString())
                .isEqualTo("[bigint, boolean, tinyint, smallint, smallint, int, bigint, decimal(20,0), float, double,"
                        + " decimal(9,2), decimal(18,3), decimal(38,4), string, string, binary, date, timestamp_ntz,"
                        + " timestamp, timestamp_ntz, int]");
        assertThat(rows(table, 3)).hasSize(10_000).isEqualTo(DuckDb.read(file));
    }

    @Test
    void readsNanosecondsAndHalfFloats() throws Exception {
        List<List<?>> stored = List.of(
                List.of(-1L, new byte[] {0, (byte) 0xC1}),
                List.of(1999L, new byte[] {1, 0}),
                List.of(0L, new byte[] {0, 0x7C}));
        String fields = "required int64 t (TIMESTAMP(NANOS,true)); required fixed_len_byte_array(2) h (FLOAT16);";
        Path file = ParquetJava.write(folder.resolve("f"), fields, writer -> writer, 3, stored::get);
        assertThat(rows(open(file), 1).toString())
                .isEqualTo("[[1969-12-31T23:59:59.999999, -2.5], [1970-01-01T00:00:00.000001, 5.9604645E-8],"
                        + " [1970-01-01T00:00, Infinity]]");
    }

    @ParameterizedTest
    @CsvSource({"2.4.8, 0001-01-01", "3.5.1, 0000-12-30"})
    void followsTheCalendarOfTheSparkThatWrote(String version, String day) throws Exception {
        Path file = ParquetJava.write(
                folder.resolve("f"),
                "required int32 d (DATE); required int64 t (TIMESTAMP(MICROS,true));",
                writer -> writer.withExtraMetaData(Map.of("org.apache.spark.version", version)),
                1,
                row -> List.of(-719_164, -719_164 * 86_400_000_000L + 60_000_000));
        assertThat(rows(open(file), 1).toString()).isEqualTo("[[" + day + ", " + day + "T00:01]]");
    }

    @Test
    void keepsOneDictionaryUntilPagesTurnPlain() throws Exception {
        Path file = ParquetJava.write(
                folder.resolve("f"),
                "optional binary s (STRING);",
                writer -> writer.withPageRowCountLimit(1000).withDictionaryPageSize(500),
                12_000,
                row -> List.of("v" + (row < 10_000 ? row % 3 : row)));
        List<Batch> batches = Scans.batches(Scans.all(open(file)));
        assertThat(batches).extracting(Batch::size).containsExactly(4096, 4096, 1808, 2000);
        BytesColumn dictionary = ((DictionaryColumn) batches.get(0).column(0)).dictionary();
        assertThat(((DictionaryColumn) batches.get(2).column(0)).dictionary()).isSameAs(dictionary);
        assertThat(batches.get(3).column(0)).isInstanceOf(BytesColumn.class);
        assertThat(batches).allMatch(batch -> batch.column(0).nulls() == null);
    }

    @ParameterizedTest
    @CsvSource({"PARQUET_1_0, false", "PARQUET_1_0, true", "PARQUET_2_0, false"})
    void cutsBatchesOfWideRowsShort(WriterVersion version, boolean dictionary) throws Exception {
        IntFunction<List<?>> row = i -> Arrays.asList(
                (long) i, i % 7 == 0 ? null : "a".repeat(30_000) + i % 3, "b".repeat(i == 200 ? 3 << 20 : i), "c" + i);
        Path file = ParquetJava.write(
                folder.resolve("f"),
                "required int64 id; optional binary a (STRING); optional binary b (STRING); required binary c (STRING);",
                writer -> writer.withWriterVersion(version).withDictionaryEncoding(dictionary),
                500,
                row);
        assertThat(rows(open(file), 1))
                .isEqualTo(IntStream.range(0, 500).mapToObj(row).toList());
        assertThat(Scans.batches(Scans.all(open(file))))
                .allMatch(batch -> BytesColumn.flatten(batch.column(1)).retainedBytes() < 1.1 * Batch.TARGET_BYTES);
    }

    @Test
    void unpacksEveryBitWidthFromAnyPosition() throws IOException {
        Random random = new Random(1);
        for (int width = 0; width <= 32; width++) {
            int[] values = new int[3000];
            try (var encoder =
                    new RunLengthBitPackingHybridEncoder(width, 64, 1 << 20, new HeapByteBufferAllocator())) {
                for (int i = 0; i < values.length; i++) {
                    values[i] = i % 700 > 650 ? values[i - 1] : (int) (random.nextLong() & ((1L << width) - 1));
                    encoder.writeInt(values[i]);
                }
                ByteArrayOutputStream encoded = new ByteArrayOutputStream();
                encoder.toBytes().writeAllTo(encoded);
                HybridDecoder decoder = new HybridDecoder(Slice.copyOf(encoded.toByteArray()), width);
                for (int at = 0; at < values.length - 200; ) {
                    int skipped = random.nextInt(20);
                    int[] read = new int[random.nextInt(180)];
                    decoder.skip(skipped);
                    decoder.read(read, 0, read.length);
                    at += skipped + read.length;
                    assertThat(read).isEqualTo(Arrays.copyOfRange(values, at - read.length, at));
                }
            }
        }
    }

    @Test
    void readsDeprecatedLevelsFromTheTopBit() {
        int[] levels = new int[10];
        HybridDecoder.ofBitsFromTop(Slice.copyOf(new byte[] {(byte) 0b1101_0000, 0b0100_0000}), 1)
                .read(levels, 0, 10);
        assertThat(levels).containsExactly(1, 1, 0, 1, 0, 0, 0, 0, 0, 1);
    }

    @Test
    void readsAllThreeLayoutsOfLz4() throws IOException {
        byte[] text = "millrace ".repeat(100).getBytes(UTF_8);
        byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(text);
        ByteBuffer hadoop = ByteBuffer.allocate(8 + block.length)
                .putInt(text.length)
                .putInt(block.length)
                .put(block);
        ByteArrayOutputStream framed = new ByteArrayOutputStream();
        try (OutputStream out = new LZ4FrameOutputStream(framed)) {
            out.write(text);
        }
        for (byte[] stored : List.of(block, hadoop.array(), framed.toByteArray())) {
            byte[] expanded = new byte[text.length];
            Codec.LZ4.decompress(Slice.copyOf(stored), expanded, text.length);
            assertThat(expanded).isEqualTo(text);
        }
    }
}
