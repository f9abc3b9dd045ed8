package io.millrace.benchmarks;

import io.millrace.benchmarks.data.GeneratedTable;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One job, the tables it reads, and how each contender that takes part does it. */
record Workload(String name, List<GeneratedTable<?>> tables, Map<Contender, Launcher> launchers) {
    /** A template that the peers express as one query. DuckDB reads Spark's hints as comments. */
    static Workload of(
            String name, List<GeneratedTable<?>> tables, MillraceCommand millrace, String sql, int sparkPartitions) {
        return new Workload(
                name,
                tables,
                Map.of(
                        Contender.MILLRACE, millrace,
                        Contender.SPARK, SparkPeer.query(sql, sparkPartitions, Contender.Mode.BEST),
                        Contender.SPARK_WARM, SparkPeer.query(sql, sparkPartitions, Contender.Mode.WARM),
                        Contender.DUCKDB, DuckDbPeer.query(sql)));
    }

    Workload with(Contender contender, Launcher launcher) {
        Map<Contender, Launcher> more = new EnumMap<>(launchers);
        more.put(contender, launcher);
        return new Workload(name, tables, more);
    }

    boolean isSkewed() {
        return launchers.containsKey(Contender.MILLRACE_SKEW_OFF);
    }
}
