package io.millrace.benchmarks;

import io.millrace.benchmarks.data.Format;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.ShopTables;
import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.data.SkewTables;
import io.millrace.benchmarks.data.TpchTables;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Every benchmark, in the order of the printed table. */
final class Workloads {
    static final int SPARK_PARTITIONS = 8;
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

    /** @param sparkJoin replaces the join strategy that each workload picks for Spark */
    static List<Workload> all(Size size, Optional<SparkJoin> sparkJoin) {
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
                        SPARK_PARTITIONS),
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
                        SPARK_PARTITIONS),
                Workload.of(
                        "string-join",
                        List.of(ShopTables.payments(size), ShopTables.accounts(size)),
                        MillraceCommand.of("join", "@payments", "@accounts", "--on", "email"),
                        "select " + sparkJoin.orElse(SparkJoin.BROADCAST).hint("accounts")
                                + " * from payments join accounts using (email)",
                        SPARK_PARTITIONS),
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
        String dearest = "o_totalprice desc, o_orderkey";
        return List.of(
                single(
                                "sort",
                                orders,
                                "sort",
                                "select * from orders order by o_custkey, o_orderdate",
                                "--by",
                                "o_custkey, o_orderdate")
                        .leaving(new Result(Format.PARQUET, List.of("o_custkey", "o_orderdate"))),
                single(
                        "top",
                        orders,
                        "top",
                        firstRows(orders, "o_custkey", dearest, 3),
                        "--by",
                        dearest,
                        "--limit",
                        "3",
                        "--per",
                        "o_custkey"),
                single(
                        "dedup",
                        ShopTables.updates(size),
                        "dedup",
                        firstRows(ShopTables.updates(size), "k", "id desc", 1),
                        "--by",
                        "k",
                        "--keep",
                        "id desc"));
    }

    private static List<Workload> files(Size size) {
        GeneratedTable orders = TpchTables.orders(size);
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
                        List.of("count(*) as receipts", "sum(amount) as total")));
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

    static Workload grouped(String name, GeneratedTable table, String keys, List<String> aggregates) {
        MillraceCommand source = MillraceCommand.of("aggregate", "@" + table.name());
        return grouped(name, List.of(table), source, "", table.name(), keys, aggregates);
    }

    private static Workload grouped(
            String name,
            List<GeneratedTable> tables,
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
        return Workload.of(name, tables, millrace, sql, SPARK_PARTITIONS);
    }

    /** Only single spaces part the generated words, so the peers split on those and need no regular expression. */
    static Workload wordCount(String name, GeneratedTable text) {
        UnaryOperator<String> sql = flatten -> "select word, count(*) as count from (select " + flatten
                + "(split(line, ' ')) as word from " + text.name() + ") group by word";
        return single(name, text, "wordcount", sql.apply("explode"))
                .with(Contender.DUCKDB, DuckDbPeer.query(sql.apply("unnest")));
    }

    /** The form of query that Spark cuts to the limit before the shuffle. */
    static String firstRows(GeneratedTable table, String per, String order, int limit) {
        return "select " + String.join(", ", table.columnTypes().keySet())
                + " from (select *, row_number() over (partition by " + per + " order by " + order + ") as place from "
                + table.name() + ") where place <= " + limit;
    }

    static Workload convert(String name, GeneratedTable table) {
        return single(name, table, "convert", "select * from " + table.name());
    }

    static Workload single(String name, GeneratedTable table, String template, String sql, String... options) {
        MillraceCommand millrace =
                MillraceCommand.of(template, "@" + table.name()).with(options);
        return Workload.of(name, List.of(table), millrace, sql, SPARK_PARTITIONS);
    }
}
