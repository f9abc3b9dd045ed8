package io.millrace.benchmarks.data;

import java.util.Locale;

/** How the files of a table or a result are written. */
public enum Format {
    /** With Snappy. */
    PARQUET(".snappy.parquet"),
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

    /** As Millrace's {@code --format} spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
