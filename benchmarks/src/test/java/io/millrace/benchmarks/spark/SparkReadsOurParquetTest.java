package io.millrace.benchmarks.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileCodec;
import io.millrace.formats.parquet.write.ParquetBatchWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class SparkReadsOurParquetTest {
    private static final int ROWS = 100_000;

    private final SparkSession spark = LocalSpark.session().newSession();

    @TempDir
    Path folder;

    /** A column: its type, three values in rising order, and the same as SQL text. */
    private record Sample(DataType type, List<?> values, List<String> texts) {
        static Sample parsed(DataType type, Function<String, ?> parser, String... texts) {
            return new Sample(type, Stream.of(texts).map(parser).toList(), List.of(texts));
        }

        String literal(int index) {
            return "cast('" + texts.get(index) + "' as " + type + ")";
        }
    }

    private static List<Sample> samples() {
        String prefix = "é".repeat(40);
        String[] times = {"0001-01-01T00:00:00", "1969-12-31T23:59:59.999999", "9999-12-31T23:59:59.999999"};
        return List.of(
                Sample.parsed(DataType.BOOLEAN, Boolean::valueOf, "false", "true", "true"),
                Sample.parsed(DataType.TINYINT, Long::valueOf, "-128", "0", "127"),
                Sample.parsed(DataType.SMALLINT, Long::valueOf, "-32768", "0", "32767"),
                Sample.parsed(DataType.INT, Long::valueOf, "-2147483648", "-1", "2147483647"),
                Sample.parsed(DataType.BIGINT, Long::valueOf, "-9223372036854775808", "1", "9223372036854775807"),
                Sample.parsed(DataType.FLOAT, Float::valueOf, "-Infinity", "-1.5", "2.5"),
                Sample.parsed(DataType.DOUBLE, Double::valueOf, "-1.5", "1.0E300", "NaN"),
                Sample.parsed(DataType.decimal(9, 2), BigDecimal::new, "-9999999.99", "-12.34", "9999999.99"),
                Sample.parsed(DataType.decimal(18, 2), BigDecimal::new, "-12.34", "0.00", "9999999999999999.99"),
                Sample.parsed(DataType.decimal(19, 0), BigDecimal::new, "-" + "9".repeat(19), "-1", "9".repeat(19)),
                Sample.parsed(DataType.decimal(38, 2), BigDecimal::new, "-" + "9".repeat(36), "12.34", "9".repeat(36)),
                Sample.parsed(DataType.STRING, text -> text, "", prefix + "a", prefix + "😀"),
                Sample.parsed(DataType.BINARY, text -> text.getBytes(UTF_8), "a", "z", "é"),
                Sample.parsed(DataType.DATE, LocalDate::parse, "0001-01-01", "1500-03-01", "9999-12-31"),
                Sample.parsed(DataType.TIMESTAMP, LocalDateTime::parse, times),
                Sample.parsed(DataType.TIMESTAMP_NTZ, LocalDateTime::parse, times));
    }

    /** Each value fills a page of its own, after a page of nulls, so that every filter has pages to skip. */
    @Test
    void everyTypeComesBackAndFiltersRightly() throws IOException {
        // Compiling each of these small queries would take longer than running it.
        spark.conf().set("spark.sql.codegen.wholeStage", false);
        spark.conf().set("spark.sql.adaptive.enabled", false);
        int page = 20_000;
        List<Sample> samples = samples();
        List<Field> fields = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        int[] picks = IntStream.range(0, 4 * page).map(row -> row / page).toArray();
        for (Sample sample : samples) {
            List<Object> values = new ArrayList<>(sample.values());
            values.add(0, null);
            fields.add(new Field("c" + fields.size(), sample.type()));
            columns.add(Values.column(sample.type(), values).gather(picks, 0, picks.length));
        }
        fields.add(new Field("nothing", DataType.NULL));
        columns.add(Columns.allNull(DataType.NULL, picks.length));
        Dataset<Row> table = spark.read()
                .parquet(write(new Schema(fields), columns, FileCodec.SNAPPY).toString());

        assertThat(table.where("nothing is null").count()).isEqualTo(4L * page);
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            String name = "c" + i;
            assertThat(table.schema().fields()[i].dataType().simpleString())
                    .isEqualTo(sample.type().toString());
            long distinct = sample.texts().stream().distinct().count();
            assertThat(table.where(name + " is null or " + name + " = " + sample.literal(0))
                            .count())
                    .as(sample.type().toString())
                    .isEqualTo(2L * page);
            assertThat(table.where(name + " = " + sample.literal(1)).count())
                    .as(sample.type().toString())
                    .isEqualTo((4 - distinct) * page);
            assertThat(table.where(name + " > " + sample.literal(1) + " and " + name + " <= " + sample.literal(2))
                            .count())
                    .as(sample.type().toString())
                    .isEqualTo((distinct - 2) * page);
        }
    }

    @ParameterizedTest
    @CsvSource({"NONE,none", "SNAPPY,snappy", "LZ4,lz4_raw", "ZSTD,zstd", "GZIP,gzip"})
    void noColumnIsOver15PercentLargerThanSparks(FileCodec codec, String sparkCodec) throws IOException, SQLException {
        Random random = new Random(1);
        Map<Field, IntFunction<Object>> shapes = new LinkedHashMap<>();
        shapes.put(new Field("serial", DataType.BIGINT), row -> row);
        shapes.put(new Field("skewed", DataType.BIGINT), row -> random.nextInt(5) > 0 ? 7 : random.nextInt(5_000_000));
        shapes.put(new Field("periodic", DataType.INT), row -> row % 1000);
        shapes.put(new Field("runs", DataType.INT), row -> row / 4);
        shapes.put(new Field("sparse", DataType.DOUBLE), row -> random.nextInt(10) > 0 ? null : random.nextDouble());
        shapes.put(new Field("flag", DataType.BOOLEAN), row -> random.nextInt(10) == 0);
        shapes.put(new Field("amount", DataType.decimal(12, 2)), row -> BigDecimal.valueOf(random.nextInt(100_000), 2));
        shapes.put(new Field("total", DataType.decimal(22, 2)), row -> BigDecimal.valueOf(random.nextInt(300), 2));
        shapes.put(
                new Field("name", DataType.STRING),
                row -> "customer-" + (random.nextInt(5) > 0 ? 7 : random.nextInt()));
        shapes.put(new Field("region", DataType.STRING), row -> "region " + random.nextInt(12));
        List<Column> columns = new ArrayList<>();
        shapes.forEach((field, shape) -> columns.add(Values.column(
                field.type(), IntStream.range(0, ROWS).mapToObj(shape).toList())));

        Path ours = write(new Schema(List.copyOf(shapes.keySet())), columns, codec);
        Path theirs = folder.resolve("spark");
        spark.read()
                .parquet(ours.toString())
                .coalesce(1)
                .write()
                .option("compression", sparkCodec)
                .parquet(theirs.toString());

        Map<String, Long> sparkSizes = chunkSizes(theirs.resolve("*.parquet"));
        assertThat(chunkSizes(ours))
                .hasSameSizeAs(shapes)
                .allSatisfy((name, size) -> assertThat((double) size).as(name).isLessThan(1.15 * sparkSizes.get(name)));
    }

    private static Map<String, Long> chunkSizes(Path files) throws SQLException {
        Map<String, Long> sizes = new TreeMap<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement query = connection.prepareStatement(
                        "select path_in_schema, sum(total_compressed_size) from parquet_metadata(?) group by 1")) {
            query.setString(1, files.toString());
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    sizes.put(rows.getString(1), rows.getLong(2));
                }
            }
        }
        return sizes;
    }

    private Path write(Schema schema, List<Column> columns, FileCodec codec) throws IOException {
        Path file = folder.resolve("ours" + ParquetBatchWriter.fileSuffix(codec));
        ParquetBatchWriter writer = new ParquetBatchWriter(Files.newOutputStream(file), schema, codec, 256 << 20);
        writer.accept(new Batch(columns.get(0).size(), columns));
        writer.finish();
        return file;
    }
}
