package io.millrace.benchmarks;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Takes lineitem's folder and then queries, and reads each one's rows through {@code toLocalIterator}. */
final class SparkRowReader {
    private SparkRowReader() {}

    public static void main(String[] arguments) throws IOException {
        try (SparkSession spark = SparkSessions.local(Runtime.getRuntime().availableProcessors())
                .config("spark.sql.datetime.java8API.enabled", true)
                .config("spark.driver.maxResultSize", 0)
                .getOrCreate()) {
            spark.read().parquet(arguments[0]).createOrReplaceTempView("lineitem");
            for (String query : List.of(arguments).subList(1, arguments.length)) {
                long start = System.nanoTime();
                long rows = 0;
                long sum = 0;
                for (Iterator<Row> result = spark.sql(query).toLocalIterator(); result.hasNext(); rows++) {
                    Row row = result.next();
                    for (int column = 0; column < row.length(); column++) {
                        sum += digest(row.get(column));
                    }
                }
                FetchBenchmark.Delivery.print(start, rows, sum);
            }
        }
    }

    /** What {@link FlightReader} makes of the same value. */
    private static long digest(Object value) {
        if (value instanceof BigDecimal money) {
            return money.movePointRight(money.scale()).longValue();
        }
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        }
        return value instanceof String text ? text.length() : ((Number) value).longValue();
    }
}
