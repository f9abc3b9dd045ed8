package io.millrace.benchmarks.served;

import io.millrace.benchmarks.spark.SparkSessions;
import io.millrace.benchmarks.spark.SparkTables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/** A Spark session whose driver is also its client, and reads results through {@code toLocalIterator}. */
record SparkRowReader(SparkSession spark) implements QueryClient {
    /** Takes what {@link SparkTables#nameTables} does. */
    public static void main(String[] tables) throws IOException {
        try (SparkSession spark = SparkSessions.local(Runtime.getRuntime().availableProcessors())
                .config("spark.sql.datetime.java8API.enabled", true)
                .config("spark.driver.maxResultSize", 0)
                .getOrCreate()) {
            SparkTables.nameTables(spark, List.of(tables));
            new SparkRowReader(spark).answerRequests();
        }
    }

    @Override
    public long fetch(String query, LongAdder digest) {
        return read(spark.sql(query), row -> {
            long present = 0;
            for (int column = 0; column < row.length(); column++) {
                present += row.get(column) == null ? 0 : 1;
            }
            digest.add(present);
        });
    }

    @Override
    public long check(String query, RowChecksum checksum) {
        Dataset<Row> result = spark.sql(query);
        List<String> names = List.of(result.columns());
        return read(result, row -> checksum.add(names, column -> RowChecksum.hash(plain(row.get(column)))));
    }

    private static long read(Dataset<Row> result, Consumer<Row> reader) {
        long count = 0;
        for (Iterator<Row> rows = result.toLocalIterator(); rows.hasNext(); count++) {
            reader.accept(rows.next());
        }
        return count;
    }

    /** With Java's lists in place of structs, arrays, maps and their entries. */
    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Row struct) {
            return plain(struct.toSeq());
        } else if (value instanceof Tuple2<?, ?> entry) {
            return Arrays.<@Nullable Object>asList(plain(entry._1()), plain(entry._2()));
        } else if (value instanceof scala.collection.Iterable<?> elements) {
            List<@Nullable Object> list = new ArrayList<>();
            CollectionConverters.asJava(elements).forEach(element -> list.add(plain(element)));
            return list;
        }
        return value;
    }
}
