package io.millrace.formats;

/** The kinds of file that tables are read from and written to. */
public enum FileFormat {
    PARQUET,
    CSV,
    JSONL,
    ARROW,
    TEXT,
    /** Parquet files and the log that says which of them make the table. */
    DELTA
}
