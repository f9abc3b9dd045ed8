package io.millrace.formats.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Reads tables the way a job does. */
final class Scans {
    static final Configuration CONF = new Configuration();

    private Scans() {}

    static Table open(Object... paths) throws IOException {
        return Tables.open(
                CONF,
                Stream.of(paths).map(Object::toString).toList(),
                ReadOptions.INFERRED.with(Map.of("input-format", "parquet")));
    }

    static Scan all(Table table) throws IOException {
        return table.scan(IntStream.range(0, table.schema().size()).boxed().toList(), null);
    }

    static List<Batch> batches(List<Split> splits) throws IOException {
        List<Batch> batches = new ArrayList<>();
        for (Split split : splits) {
            try (BatchReader reader = shipped(split).open(CONF)) {
                for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                    int size = batch.size();
                    assertThat(size).isBetween(1, Batch.TARGET_ROWS);
                    assertThat(batch.columns()).allMatch(column -> column.size() == size);
                    batches.add(batch);
                }
                assertThat(reader.progress()).isEqualTo(1);
            }
        }
        return batches;
    }

    private static Split shipped(Split split) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(split);
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            return (Split) in.readObject();
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    static List<Batch> batches(Scan scan) throws IOException {
        return batches(scan.splits(Long.MAX_VALUE));
    }

    /** Every row, read through about this many splits. Binary values come as hexadecimal text. */
    static List<List<Object>> rows(Table table, int splits) throws IOException {
        Scan scan = all(table);
        return rows(table.schema(), batches(scan.splits(scan.storedBytes() / splits)));
    }

    static List<List<Object>> rows(Schema schema, List<Batch> batches) {
        List<List<Object>> rows = new ArrayList<>();
        for (Batch batch : batches) {
            for (List<Object> row : Values.rows(schema.types(), batch)) {
                row.replaceAll(Scans::comparable);
                rows.add(row);
            }
        }
        return rows;
    }

    static Object comparable(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Scans::comparable).toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(comparable(key), comparable(entry)));
            return entries;
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }

    /** The first column, which holds integers. */
    static long[] ids(List<Batch> batches) {
        return batches.stream()
                .flatMapToLong(batch -> Arrays.stream(((LongColumn) batch.column(0)).values(), 0, batch.size()))
                .toArray();
    }

    static Expr column(Table table, String name) {
        int index = table.schema().names().indexOf(name);
        return new Expr.ColumnRef(index, name, table.schema().field(index).type());
    }

    static Expr call(String function, Expr... arguments) {
        return new Expr.Call(function, List.of(arguments), DataType.BOOLEAN);
    }

    static Expr compare(Expr column, String operator, Object value) {
        return call(operator, column, new Expr.Literal(value, column.type()));
    }

    static void assertFails(ThrowingCallable action, ErrorCode code, String... words) {
        assertThatThrownBy(action)
                .isInstanceOf(MillraceException.class)
                .hasMessageStartingWith(code.name())
                .hasMessageContainingAll(words);
    }
}
