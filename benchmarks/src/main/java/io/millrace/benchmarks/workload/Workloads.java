package io.millrace.benchmarks.workload;

import static io.millrace.benchmarks.workload.Shapes.convert;
import static io.millrace.benchmarks.workload.Shapes.dedup;
import static io.millrace.benchmarks.workload.Shapes.grouped;
import static io.millrace.benchmarks.workload.Shapes.join;
import static io.millrace.benchmarks.workload.Shapes.single;
import static io.millrace.benchmarks.workload.Shapes.sort;
import static io.millrace.benchmarks.workload.Shapes.top;
import static io.millrace.benchmarks.workload.Shapes.wordCount;

import io.millrace.benchmarks.data.Format;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.ShopTables;
import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.data.SkewTables;
import io.millrace.benchmarks.data.TpchTables;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.result.Result;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every benchmark, in the order of the printed table. */
public final class Workloads {
    private static final String SHIPPED = "l_shipdate <= date '1998-09-02'";
    private static final String FLOWN_IN_MARCH =
            "l_shipdate between date '1995-03-01' and date '1995-03-31' and l_shipmode = 'AIR'";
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

    /** A given {@code sparkJoin} replaces the join strategy that each workload picks for Spark. */
    public static List<Workload> all(Size size, Optional<SparkJoin> sparkJoin) {
        return Stream.of(
                        joins(size, sparkJoin),
                        aggregates(size),
                        orders(size),
                        files(size),
                        OddWorkloads.all(size, sparkJoin))
                .flatMap(List::stream)
                .toList();
    }

    private static List<Workload> joins(Size size, Optional<SparkJoin> sparkJoin) {
        return List.of(
                skewJoin(
                        "skew-join",
                        SkewTables.narrow(size),
                        "inner",
                        sparkJoin.orElse(SparkJoin.BROADCAST),
                        Workload.SPARK_PARTITIONS),
                skewJoin(
                        "skew-join-large",
                        SkewTables.large(size),
                        "inner",
                        sparkJoin.orElse(SparkJoin.SHUFFLE_HASH),
                        64),
                skewJoin(
                        "full-outer-skew-join",
                        SkewTables.partlyMatching(size),
                        "full",
                        sparkJoin.orElse(SparkJoin.SHUFFLE_HASH),
                        Workload.SPARK_PARTITIONS),
                join(
                        "string-join",
                        ShopTables.payments(size),
                        ShopTables.accounts(size),
                        "email",
                        sparkJoin.orElse(SparkJoin.BROADCAST)),
                grouped(
                        "join-aggregate",
                        List.of(TpchTables.lineitem(size), TpchTables.orders(size)),
                        MillraceCommand.of("join", "@lineitem", "@orders", "--on", "l.l_orderkey = r.o_orderkey"),
                        sparkJoin.orElse(SparkJoin.BROADCAST).hint("orders"),
                        "lineitem join orders on l_orderkey = o_orderkey",
                        "o_orderpriority",
                        COUNT_AND_SUM));
    }

    private static List<Workload> aggregates(Size size) {
        GeneratedTable lineitem = TpchTables.lineitem(size);
        return List.of(
                grouped(
                        "few-groups",
                        List.of(lineitem),
                        MillraceCommand.of("aggregate", "@lineitem", "--where", SHIPPED),
                        "",
                        "lineitem where " + SHIPPED,
                        "l_returnflag,l_linestatus",
                        PRICING_SUMMARY),
                grouped("many-groups", lineitem, "l_partkey", COUNT_AND_SUM),
                grouped("count-distinct", lineitem, "l_returnflag", List.of("count(distinct l_partkey) as parts")),
                wordCount("wordcount", ShopTables.reviews(size)));
    }

    private static List<Workload> orders(Size size) {
        GeneratedTable orders = TpchTables.orders(size);
        return List.of(
                sort("sort", orders, "o_custkey", "o_orderdate"),
                top("top", orders, "o_custkey", "o_totalprice desc, o_orderkey", 3),
                dedup("dedup", ShopTables.updates(size), "k", "id desc"));
    }

    private static List<Workload> files(Size size) {
        GeneratedTable orders = TpchTables.orders(size);
        GeneratedTable days = ShopTables.receipts(size).partitioned("day", 10);
        return List.of(
                convert("csv-to-parquet", orders.as(Format.CSV)),
                convert("jsonl-to-parquet", orders.as(Format.JSONL)),
                convert("parquet-to-csv", orders).leaving(new Result(Format.CSV, List.of())),
                single(
                        "selective-scan",
                        TpchTables.lineitem(size),
                        "convert",
                        "select * from lineitem where " + FLOWN_IN_MARCH,
                        "--where",
                        FLOWN_IN_MARCH),
                grouped(
                        "small-files",
                        ShopTables.receipts(size),
                        "store",
                        List.of("count(*) as receipts", "sum(amount) as total")),
                single(
                                "one-partition",
                                days,
                                "convert",
                                "select * from " + days.name() + " where day = 0",
                                "--where",
                                "day = 0")
                        .without(Contender.DUCKDB));
    }

    private static Workload skewJoin(
            String name, SkewTables tables, String type, SparkJoin sparkJoin, int sparkPartitions) {
        String facts = tables.facts().name();
        String customers = tables.customers().name();
        MillraceCommand join = MillraceCommand.of("join", "@" + facts, "@" + customers, "--on", "k", "--type", type);
        Function<SparkJoin, String> sql = strategy -> "select " + strategy.hint(customers) + " * from " + facts + " "
                + type + " join " + customers + " using (k)";
        return Workload.of(
                        name, List.of(tables.facts(), tables.customers()), join, sql.apply(sparkJoin), sparkPartitions)
                .with(Contender.MILLRACE_SKEW_OFF, join.with("--strategy", "hash"))
                .with(
                        Contender.SPARK_SKEW_OFF,
                        new SparkPeer(sql.apply(SparkJoin.SHUFFLE_HASH), sparkPartitions, Contender.Mode.SKEW_OFF));
    }
}
