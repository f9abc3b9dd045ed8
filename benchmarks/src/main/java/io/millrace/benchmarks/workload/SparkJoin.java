package io.millrace.benchmarks.workload;

/** Spark's join strategies, by the names of their hints. */
public enum SparkJoin {
    BROADCAST,
    SHUFFLE_HASH,
    MERGE;

    String hint(String smallerTable) {
        return "/*+ " + name() + "(" + smallerTable + ") */";
    }
}
