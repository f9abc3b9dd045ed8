package io.millrace.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.SchemaText;
import io.millrace.formats.text.TextFixture;
import io.millrace.formats.write.BatchWriters;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvRoundTripTest {
    @TempDir
    Path folder;

    private void assertReadsBack(Schema schema, List<List<Object>> rows, ReadOptions options) throws IOException {
        List<Column> columns = new ArrayList<>();
        for (DataType type : schema.types()) {
            columns.add(Values.column(
                    type, rows.stream().map(row -> row.get(columns.size())).toList()));
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        BatchSink writer = BatchWriters.csv(text, schema);
        writer.accept(new Batch(rows.size(), columns));
        writer.finish();
        FileStatus file = TextFixture.write(folder.resolve("part-0.csv"), text.toByteArray());
        assertThat(new Driver(options).read(List.of(file), 40))
                .usingRecursiveComparison()
                .withEqualsForType(Double::equals, Double.class)
                .isEqualTo(rows);
    }

    @Test
    void readsBackWithoutASchema() throws IOException {
        assertReadsBack(
                SchemaText.parse("s string, n bigint, d decimal(9,2), f double, b boolean, day date, at timestamp"),
                List.of(
                        List.of(
                                "",
                                Long.MIN_VALUE,
                                new BigDecimal("-0.05"),
                                1e-300,
                                true,
                                LocalDate.of(1, 1, 1),
                                LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1000)),
                        Collections.nCopies(7, null),
                        List.of(
                                " a,\"b\"\r\n\\",
                                0L,
                                new BigDecimal("7.00"),
                                Double.NaN,
                                false,
                                LocalDate.of(12_345, 6, 7),
                                LocalDateTime.of(2024, 2, 29, 0, 0))),
                ReadOptions.INFERRED);
    }

    @Test
    void readsBackASingleColumn() throws IOException {
        Schema schema = SchemaText.parse("s string");
        assertReadsBack(schema, Collections.nCopies(3, Collections.singletonList(null)), ReadOptions.INFERRED);
        assertReadsBack(
                schema,
                Stream.<Object>of("a;b", null, "", " ", "\\N", "#c|d", "NA", null)
                        .map(Collections::singletonList)
                        .toList(),
                ReadOptions.INFERRED);
    }

    @Test
    void readsBackEveryOtherTypeWithItsSchema() throws IOException {
        String schema = "s string, x binary, w decimal(38,20), f float, t timestamp_ntz";
        assertReadsBack(
                SchemaText.parse(schema),
                List.of(
                        List.of(
                                "12",
                                new byte[] {0, -1},
                                new BigDecimal("-123456789012345678.00000000000000000001"),
                                0.1f,
                                LocalDateTime.of(-44, 3, 15, 12, 0)),
                        Arrays.asList("", new byte[0], null, -0.0f, null)),
                TextFixture.options("schema", schema));
    }
}
