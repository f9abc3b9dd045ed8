package io.millrace.benchmarks.race;

public enum Engine {
    MILLRACE("Millrace"),
    SPARK("Spark"),
    DUCKDB("DuckDB"),
    HADOOP("Stock Hadoop");

    private final String title;

    Engine(String title) {
        this.title = title;
    }

    @Override
    public String toString() {
        return title;
    }
}
