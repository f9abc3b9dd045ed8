package io.millrace.benchmarks;

/** Spark's join strategies, by the names of their hints. */
enum SparkJoin {
    BROADCAST,
    SHUFFLE_HASH,
    MERGE;

    String hint(String smallerTable) {
        return "/*+ " + name() + "(" + smallerTable + ") */";
    }
}
