package io.millrace.benchmarks.spark;

import org.apache.spark.sql.SparkSession;

/** One real Spark for all the tests of this JVM, since starting it takes seconds. */
public final class LocalSpark {
    private LocalSpark() {}

    /** The shared session. Leave it open, and change settings only on a {@code newSession()} of it. */
    public static SparkSession session() {
        return SparkSessions.local(1)
                .config("spark.sql.shuffle.partitions", 1)
                .config("spark.sql.warehouse.dir", "target/spark-warehouse")
                .getOrCreate();
    }
}
