package io.millrace.benchmarks.spark;

import org.apache.spark.sql.SparkSession;

/** The settings that every Spark session here shares. */
public final class SparkSessions {
    private SparkSessions() {}

    /** A session in this process with ANSI meaning and UTC times, which listens on the loopback address only. */
    public static SparkSession.Builder local(int threads) {
        return SparkSession.builder()
                .master("local[" + threads + "]")
                .appName("millrace-benchmarks")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.ui.showConsoleProgress", false)
                .config("spark.sql.ansi.enabled", true)
                .config("spark.sql.session.timeZone", "UTC");
    }
}
