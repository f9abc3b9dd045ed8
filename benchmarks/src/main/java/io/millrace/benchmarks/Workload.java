package io.millrace.benchmarks;

import io.millrace.benchmarks.data.GeneratedTable;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One job, the tables it reads, and how each contender that takes part does it. */
record Workload(String name, List<GeneratedTable<?>> tables, Result result, Map<Contender, Launcher> launchers) {
    /** A template that the peers express as one query. DuckDB reads Spark's hints as comments. */
    static Workload of(
            String name, List<GeneratedTable<?>> tables, MillraceCommand millrace, String sql, int sparkPartitions) {
        return new Workload(
                name,
                tables,
                Result.PARQUET,
                Map.of(
                        Contender.MILLRACE, millrace,
                        Contender.SPARK, SparkPeer.query(sql, sparkPartitions, Contender.Mode.BEST),
                        Contender.SPARK_WARM, SparkPeer.query(sql, sparkPartitions, Contender.Mode.WARM),
                        Contender.DUCKDB, DuckDbPeer.query(sql)));
    }

    Workload with(Contender contender, Launcher launcher) {
        Map<Contender, Launcher> more = new EnumMap<>(launchers);
        more.put(contender, launcher);
        return new Workload(name, tables, result, more);
    }

    Workload leaving(Result other) {
        return new Workload(name, tables, other, launchers);
    }

    boolean isSkewed() {
        return launchers.containsKey(Contender.MILLRACE_SKEW_OFF);
    }
}
