package io.millrace.formats;

import static io.millrace.formats.TestTables.assertFails;
import static io.millrace.formats.TestTables.open;
import static io.millrace.formats.TestTables.parquet;
import static io.millrace.formats.TestTables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionedTableTest {
    private static Path oneRow;
    /** 20,000 rows of id and k. Half have k = 0, and the rest 100 other values. */
    private static Table skewed;

    @TempDir
    Path folder;

    @BeforeAll
    static void writeShared(@TempDir Path shared) throws Exception {
        oneRow = parquet(shared.resolve("row.parquet"), "select 1 id");
        skewed = open(parquet(
                shared.resolve("skewed"),
                "select range id, if(range < 10000, 0, range // 100) k from range(20000)",
                "partition_by k"));
    }

    private Table tableOf(String... partitions) throws IOException {
        for (String partition : partitions) {
            Files.copy(
                    oneRow, Files.createDirectories(folder.resolve(partition)).resolve("part"));
        }
        return open(folder);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-1 20|int",
                "1 3000000000|bigint",
                "007 8|string",
                "+1 2|string",
                "1.50 10.25|decimal(4,2)",
                "1.1 1.10|string",
                "1.25 1.5|double",
                "1234567890123456789012345|decimal(25,0)",
                "2024-01-31|date",
                "2024-1-31|string",
                "2024-02-30|string",
                "false true|boolean",
                "1e3|string",
                "NULL|string"
            })
    void infersATypeThatChangesNoValue(String values, String type) throws IOException {
        String[] texts = values.split(" ", -1);
        Table table = tableOf(Stream.of(texts).map(text -> "k=" + text).toArray(String[]::new));
        assertThat(table.schema()).hasToString("id int, k " + type);
        assertThat(rows(table)).extracting(row -> row.get(1).toString()).containsExactly(texts);
    }

    @Test
    void readsNullsAndEscapes() throws IOException {
        Table table =
                tableOf("_a%3Db=/t=__HIVE_DEFAULT_PARTITION__", "_a%3Db=%C3%A9%2f50%/sub/t=2024-01-01 10%3A30%3A00");
        assertThat(table.schema()).hasToString("id int, _a=b string, t timestamp");
        assertThat(rows(table))
                .containsExactly(
                        Arrays.asList(1L, "", null), List.of(1L, "é/50%", LocalDateTime.parse("2024-01-01T10:30")));
    }

    @Test
    void onlyFoldersBelowThePathOrUnderAWildcardAreColumns() throws IOException {
        tableOf("a=1/b=2", "a=3/b=4");
        assertThat(rows(open(folder + "/a=1"))).hasToString("[[1, 2]]");
        assertThat(rows(open(folder + "/a={1,5}/*/part"))).hasToString("[[1, 1, 2]]");
        assertThat(rows(open(folder + "/a=1/b=2/part"))).hasToString("[[1]]");
    }

    @Test
    void aGivenSchemaTypesThePartitionColumns() throws IOException {
        tableOf("month=01", "month=12");
        assertThat(rows(open(folder, "schema", "MONTH int"))).hasToString("[[1, 1], [1, 12]]");
        assertFails(() -> open(folder, "schema", "month array<int>"), ErrorCode.SCHEMA_MISMATCH, "month=01");
    }

    @ParameterizedTest
    @ValueSource(strings = {"b=1/a=1", "a=2", "a=2/b=1/c=1", "other", "a=2/a=2"})
    void refusesLayoutsThatDiffer(String other) {
        assertFails(() -> tableOf("a=1/b=1", other), ErrorCode.SCHEMA_MISMATCH, other, "partition");
    }

    @Test
    void aColumnThatTheFilesHoldTooMustAgreeWithItsFolder() throws Exception {
        parquet(folder.resolve("k=1/a"), "select '1' K, 10 n");
        parquet(folder.resolve("k=2/a"), "select 20 n");
        assertThat(open(folder).schema()).hasToString("K string, n int");
        assertThat(rows(open(folder))).hasToString("[[1, 10], [2, 20]]");
        parquet(folder.resolve("k=3/a"), "select '4' K, 30 n");
        assertFails(() -> rows(open(folder)), ErrorCode.AMBIGUOUS_INPUT, "k=3", "holds 4");
    }

    @Test
    void prunesWithoutChangingTheAnswer() throws IOException {
        Expr id = column(skewed, 0);
        Expr k = column(skewed, 1);
        Map<Expr, Integer> partitionsLeft = Map.of(
                call("=", k, number(150)), 1,
                call("and", call(">", id, number(19_850)), call(">=", k, number(190))), 10,
                call("or", call("and", call("=", k, number(0)), call("<", id, number(5))), call("=", k, number(101))),
                        2,
                call("or", call("=", k, number(0)), call("=", id, number(19_999))), 101,
                call("not", call("and", call("=", k, number(0)), call("<", id, number(5)))), 101,
                call("=", call("%", k, number(50)), number(1)), 2,
                call("is_null", k), 0);
        Batch all = batchOf(rows(skewed));
        for (Map.Entry<Expr, Integer> query : partitionsLeft.entrySet()) {
            Scan scan = skewed.scan(List.of(0, 1), query.getKey());
            assertThat(scan.describe()).endsWith(", " + query.getValue() + " of 101 partitions");
            RowFilter filter = new RowFilter(query.getKey());
            assertThat(Values.rows(
                            skewed.schema().types(), filter.apply(batchOf(rows(skewed.schema(), scan.splits(9000))))))
                    .isEqualTo(Values.rows(skewed.schema().types(), filter.apply(all)));
        }
        assertThat(skewed.scan(List.of(0), call("=", k, number(150))).rows()).isEqualTo(100);
    }

    @Test
    void keepsAPartitionForWhichTheFilterFails() throws IOException {
        Table table = tableOf("k=1", "k=2", "k=x");
        Expr filter = call("=", Expressions.cast(column(table, 1), DataType.INT), number(2));
        assertThat(rows(table.schema(), table.scan(List.of(0, 1), filter).splits(1)))
                .hasToString("[[1, 2], [1, x]]");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void combinesPartitionsIntoAsManySplitsAsAskedFor(int count) throws IOException {
        Scan scan = skewed.scan(List.of(1, 0), null);
        List<Split> splits = scan.splits(scan.storedBytes() / count);
        assertThat(splits).hasSize(count);
        List<List<Object>> rows = rows(skewed.schema().select(List.of(1, 0)), splits);
        assertThat(rows).hasSize(20_000).doesNotHaveDuplicates();
        assertThat(rows)
                .allMatch(row -> (long) row.get(0) == ((long) row.get(1) < 10_000 ? 0 : (long) row.get(1) / 100));
    }

    @Test
    void samplesPartitionsInProportionToTheirRows() throws IOException {
        Scan scan = skewed.scan(List.of(0, 1), null);
        for (int wanted : new int[] {400, 2000}) {
            List<List<Object>> sample = new ArrayList<>();
            scan.sample(wanted)
                    .forEach(batch -> sample.addAll(Values.rows(skewed.schema().types(), batch)));
            assertThat(sample).hasSize(wanted).doesNotHaveDuplicates();
            assertThat(sample.stream().filter(row -> row.get(1).equals(0L)).count())
                    .isBetween(wanted * 49L / 100, wanted * 51L / 100);
            assertThat(sample.stream().filter(row -> (long) row.get(0) < 5000).count())
                    .isBetween(wanted * 23L / 100, wanted * 27L / 100);
        }
        assertThat(scan.sample(20_000).stream().mapToInt(Batch::size).sum()).isEqualTo(20_000);
    }

    private static Batch batchOf(List<List<Object>> rows) {
        return new Batch(
                rows.size(),
                Stream.of(0, 1)
                        .map(column -> Values.column(
                                DataType.BIGINT,
                                rows.stream().map(row -> row.get(column)).toList()))
                        .toList());
    }

    private static Expr column(Table table, int index) {
        Field field = table.schema().field(index);
        return new Expr.ColumnRef(index, field.name(), field.type());
    }

    private static Expr number(long value) {
        return new Expr.Literal(value, DataType.INT);
    }

    private static Expr call(String function, Expr... arguments) {
        return Expressions.call(function, List.of(arguments));
    }
}
