package io.millrace.benchmarks.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LocalSparkTest {
    @Test
    void writesAndReadsParquet(@TempDir java.nio.file.Path folder) {
        SparkSession spark = LocalSpark.session();
        String table = folder.resolve("table").toString();
        spark.range(10).write().parquet(table);
        assertThat(spark.read().parquet(table).selectExpr("sum(id)").first().getLong(0))
                .isEqualTo(45);
    }

    @Test
    void overflowIsAnError() {
        assertThatThrownBy(
                        () -> LocalSpark.session().sql("select 2147483647 + 1").first())
                .hasMessageContaining("ARITHMETIC_OVERFLOW");
    }
}
