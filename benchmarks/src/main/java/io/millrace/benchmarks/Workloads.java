package io.millrace.benchmarks;

import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.data.SkewTables;
import io.millrace.benchmarks.data.TpchTables;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Every benchmark, in the order of the printed table. */
final class Workloads {
    private static final String SHIPPED = "l_shipdate <= date '1998-09-02'";
    private static final List<String> PRICING_SUMMARY = List.of(
            "sum(l_quantity) as sum_qty",
            "sum(l_extendedprice) as sum_base_price",
            "sum(l_extendedprice * (1 - l_discount)) as sum_disc_price",
            "sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) as sum_charge",
            "avg(l_quantity) as avg_qty",
            "avg(l_extendedprice) as avg_price",
            "avg(l_discount) as avg_disc",
            "count(*) as count_order");
    private static final List<String> COUNT_AND_SUM =
            List.of("count(*) as line_count", "sum(l_extendedprice) as total_price");

    private Workloads() {}

    /** @param sparkJoin replaces the join strategy that each workload picks for Spark */
    static List<Workload> all(Size size, Optional<SparkJoin> sparkJoin) {
        GeneratedTable<?> lineitem = TpchTables.lineitem(size);
        return List.of(
                skewJoin("skew-join", SkewTables.narrow(size), sparkJoin.orElse(SparkJoin.BROADCAST), 8),
                skewJoin("skew-join-large", SkewTables.large(size), sparkJoin.orElse(SparkJoin.SHUFFLE_HASH), 64),
                grouped(
                        "join-aggregate",
                        List.of(lineitem, TpchTables.orders(size)),
                        MillraceCommand.of("join", "@lineitem", "@orders", "--on", "l.l_orderkey = r.o_orderkey"),
                        sparkJoin.orElse(SparkJoin.BROADCAST).hint("orders"),
                        "lineitem join orders on l_orderkey = o_orderkey",
                        "o_orderpriority",
                        COUNT_AND_SUM),
                grouped(
                        "few-groups",
                        List.of(lineitem),
                        MillraceCommand.of("aggregate", "@lineitem", "--where", SHIPPED),
                        "",
                        "lineitem where " + SHIPPED,
                        "l_returnflag,l_linestatus",
                        PRICING_SUMMARY),
                grouped(
                        "many-groups",
                        List.of(lineitem),
                        MillraceCommand.of("aggregate", "@lineitem"),
                        "",
                        "lineitem",
                        "l_partkey",
                        COUNT_AND_SUM));
    }

    private static Workload skewJoin(String name, SkewTables tables, SparkJoin sparkJoin, int sparkPartitions) {
        String facts = tables.facts().name();
        String customers = tables.customers().name();
        MillraceCommand join = MillraceCommand.of("join", "@" + facts, "@" + customers, "--on", "k");
        Function<SparkJoin, String> sql = strategy ->
                "select " + strategy.hint(customers) + " * from " + facts + " join " + customers + " using (k)";
        return Workload.of(
                        name, List.of(tables.facts(), tables.customers()), join, sql.apply(sparkJoin), sparkPartitions)
                .with(Contender.MILLRACE_SKEW_OFF, join.with("--strategy", "hash"))
                .with(
                        Contender.SPARK_SKEW_OFF,
                        SparkPeer.query(sql.apply(SparkJoin.SHUFFLE_HASH), sparkPartitions, Contender.Mode.SKEW_OFF));
    }

    private static Workload grouped(
            String name,
            List<GeneratedTable<?>> tables,
            MillraceCommand source,
            String sparkHint,
            String from,
            String keys,
            List<String> aggregates) {
        MillraceCommand millrace = source.with("--by", keys);
        for (String aggregate : aggregates) {
            millrace = millrace.with("--agg", aggregate);
        }
        String sql = "select " + sparkHint + " " + keys + ", " + String.join(", ", aggregates) + " from " + from
                + " group by " + keys;
        return Workload.of(name, tables, millrace, sql, 8);
    }
}
