package io.millrace.benchmarks.data;

import java.util.Locale;

/** How the files of a table or a result are written. */
public enum Format {
    /** With Snappy. */
    PARQUET(".snappy.parquet"),
    ZSTD_PARQUET(".zstd.parquet"),
    /** With a header in each file, commas, and double quotes where a value needs them. */
    CSV(".csv"),
    JSONL(".jsonl"),
    /** One column, {@code line}. */
    TEXT(".txt");

    private final String suffix;

    Format(String suffix) {
        this.suffix = suffix;
    }

    String suffix() {
        return suffix;
    }

    /** As Millrace's {@code --codec} and Spark spell it. */
    public String codec() {
        return this == PARQUET ? "snappy" : this == ZSTD_PARQUET ? "zstd" : "none";
    }

    /** As Millrace's {@code --format} spells it. */
    @Override
    public String toString() {
        return (this == ZSTD_PARQUET ? PARQUET : this).name().toLowerCase(Locale.ROOT);
    }
}
