package io.millrace.interop;

import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/** Runs SQL statements on Spark with Delta, in this process. */
public final class DeltaSpark {
    private DeltaSpark() {}

    /** Takes the statements, and prints the seconds that each took. */
    public static void main(String[] statements) throws IOException {
        try (SparkSession spark = session(Runtime.getRuntime().availableProcessors())) {
            for (String statement : statements) {
                long start = System.nanoTime();
                spark.sql(statement).collectAsList();
                System.out.println("seconds " + (System.nanoTime() - start) / 1e9);
            }
        }
    }

    /** It listens on the loopback address only. Delta's own numbers of tasks are meant for a cluster. */
    static SparkSession session(int threads) {
        return SparkSession.builder()
                .master("local[" + threads + "]")
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.ui.showConsoleProgress", false)
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.warehouse.dir", "target/spark-warehouse")
                .config("spark.sql.shuffle.partitions", threads)
                .config("spark.databricks.delta.snapshotPartitions", threads)
                .getOrCreate();
    }
}
