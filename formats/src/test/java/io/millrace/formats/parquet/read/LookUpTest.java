package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Scans.column;
import static io.millrace.formats.parquet.read.Scans.compare;
import static io.millrace.formats.parquet.read.Scans.open;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Skipping by dictionaries, bloom filters and the filter's own columns. */
class LookUpTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theAnswerIsTheSameWithSkippingOff(boolean dictionaries) throws Exception {
        Path file = AllTypes.write(
                folder.resolve("f"),
                2400,
                writer -> writer.withDictionaryEncoding(dictionaries)
                        .withDictionaryPageSize(1000)
                        .withBloomFilterEnabled(true)
                        .withMaxBloomFilterBytes(2048)
                        .withStatisticsEnabled(false)
                        .withRowGroupRowCountLimit(300)
                        .withPageRowCountLimit(50));
        assertThat(compareAnswers(200, file)).isGreaterThan(100);
    }

    @Test
    void theAnswerIsTheSameOverWidenedTypes() throws Exception {
        String narrow = "select i id, (i * 7 % 1000 - 500)::smallint a, (i % 700)::int b, (i % 900 / 8)::float c,"
                + " (i % 800)::decimal(6,1) d, (i % 600)::uinteger e, time '10:00' + to_milliseconds(i % 500) t, 'k' || i % 999 s, md5(i::varchar) pad";
        Path first = DuckDb.write(folder.resolve("a"), narrow + " from range(20000) t(i)", "row_group_size 10240");
        Path second = DuckDb.write(
                folder.resolve("b"),
                "select i id, i * 4294967296 a, i / 2 b, i / 10 c, (i / 1000)::decimal(30,3) d, -i e, time '10:00' t, 'k'::blob s"
                        + " from range(20000, 20200) t(i)");
        assertThat(compareAnswers(120, first, second)).isGreaterThan(60);
    }

    /** Returns how many of the filters skipped rows. */
    private static int compareAnswers(int filters, Path... files) throws IOException {
        Configuration off = new Configuration(Scans.CONF);
        off.setBoolean(ParquetTable.SKIPPING_KEY, false);
        Table plain = Tables.open(off, Stream.of(files).map(Path::toString).toList(), ReadOptions.INFERRED);
        Table table = open((Object[]) files);
        Schema schema = table.schema();
        List<Integer> columns = IntStream.range(0, schema.size()).boxed().toList();
        List<Batch> all = Scans.batches(plain.scan(columns, compare(column(plain, "id"), "<", 0L)));
        long rows = Scans.all(table).rows();
        assertThat(Scans.ids(all)).hasSize((int) rows);
        Random random = new Random(3);
        int skipping = 0;
        for (int i = 0; i < filters; i++) {
            Expr filter = randomFilter(table, all, random, i % 3 / 2);
            List<Batch> kept = Scans.batches(table.scan(columns, filter));
            assertThat(answer(schema, kept, filter)).as("%s", filter).isEqualTo(answer(schema, all, filter));
            skipping += Scans.ids(kept).length < rows ? 1 : 0;
        }
        return skipping;
    }

    private static List<List<Object>> answer(Schema schema, List<Batch> batches, Expr filter) {
        return Scans.rows(
                schema, batches.stream().map(new RowFilter(filter)::apply).toList());
    }

    private static Expr randomFilter(Table table, List<Batch> all, Random random, int depth) {
        if (depth > 0) {
            return Expressions.call(
                    random.nextBoolean() ? "and" : "or",
                    List.of(randomFilter(table, all, random, 0), randomFilter(table, all, random, 0)));
        }
        int index = random.nextInt(table.schema().size());
        Expr column = column(table, table.schema().field(index).name());
        Supplier<Expr> literal = () -> {
            Batch batch = all.get(random.nextInt(all.size()));
            return new Expr.Literal(
                    Values.get(column.type(), batch.column(index), random.nextInt(batch.size())), column.type());
        };
        return switch (random.nextInt(4)) {
            case 0 -> Expressions.call("in", List.of(column, literal.get(), literal.get()));
            case 1 -> Expressions.call("not", List.of(Expressions.call("<>", List.of(column, literal.get()))));
            default -> Expressions.call("=", List.of(column, literal.get()));
        };
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aValueBetweenTheBoundsIsRuledOut(boolean byDictionary) throws Exception {
        Path file = ParquetJava.write(
                folder.resolve("f"),
                "required int64 n; required binary s (STRING); required double d; required int64 pad;",
                writer -> writer.withDictionaryEncoding(byDictionary)
                        .withBloomFilterEnabled(!byDictionary)
                        .withMaxBloomFilterBytes(4096)
                        .withRowGroupRowCountLimit(2000),
                6000,
                row -> {
                    long n = row % 50 * 10L + row / 2000;
                    return List.of(n, "v" + n, n == 0 ? -0.0 : n - 100.5, (long) row);
                });
        Table table = open(file);
        assertThat(table.scan(List.of(), compare(column(table, "n"), "=", 251L)).rows())
                .isEqualTo(2000);
        assertThat(table.scan(List.of(), compare(column(table, "n"), "=", 255L)).rows())
                .isZero();
        assertThat(table.scan(List.of(), compare(column(table, "s"), "=", "v252"))
                        .rows())
                .isEqualTo(2000);
        assertThat(table.scan(List.of(), compare(column(table, "d"), "=", 0.0)).rows())
                .isEqualTo(byDictionary ? 2000 : 6000);
    }

    @Test
    void otherColumnsAreReadOnlyAroundRareMatches() throws Exception {
        Table table = open(DuckDb.write(
                folder.resolve("f"), "select i id, i % 100 n, [md5(i::varchar)] l from range(50000) t(i)"));
        Expr id = column(table, "id");
        Expr remainder = Expressions.call("%", List.of(id, new Expr.Literal(10_000L, DataType.BIGINT)));
        assertThat(Scans.ids(Scans.batches(table.scan(List.of(0, 2), compare(remainder, "=", 5000L)))))
                .containsExactly(5000, 15_000, 25_000, 35_000, 45_000);
        assertThat(Scans.ids(Scans.batches(table.scan(List.of(0, 1, 2), compare(column(table, "n"), "=", 0L)))))
                .hasSizeGreaterThan(49_000);

        Expr failing = compare(Expressions.call("div", List.of(id, remainder)), "<", 0L);
        assertThat(Scans.ids(Scans.batches(table.scan(List.of(0, 2), failing)))).contains(0);
    }

    @Test
    void aMisspeltSwitchIsRefused() {
        Configuration conf = new Configuration(false);
        conf.set(ParquetTable.SKIPPING_KEY, "off");
        Scans.assertFails(() -> ParquetTable.skips(conf), ErrorCode.INVALID_OPTION, "true or false");
    }
}
