package io.millrace.benchmarks.workload;

import io.millrace.benchmarks.data.Format;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.result.Result;
import java.util.List;
import java.util.function.UnaryOperator;

/** Each kind of workload, as a command of Millrace's and as the peers' query. */
final class Shapes {
    private Shapes() {}

    static Workload single(String name, GeneratedTable table, String template, String sql, String... options) {
        MillraceCommand millrace =
                MillraceCommand.of(template, "@" + table.name()).with(options);
        return Workload.of(name, List.of(table), millrace, sql);
    }

    static Workload convert(String name, GeneratedTable table) {
        return single(name, table, "convert", "select * from " + table.name());
    }

    static Workload written(String name, GeneratedTable table, Format format) {
        return convert(name, table).leaving(new Result(format, List.of(), table.columnTypes()));
    }

    static Workload sort(String name, GeneratedTable table, String... keys) {
        String order = String.join(", ", keys);
        return single(name, table, "sort", "select * from " + table.name() + " order by " + order, "--by", order)
                .leaving(new Result(Format.PARQUET, List.of(keys)));
    }

    static Workload join(String name, GeneratedTable large, GeneratedTable small, String keys, SparkJoin sparkJoin) {
        return Workload.of(
                name,
                List.of(large, small),
                MillraceCommand.of("join", "@" + large.name(), "@" + small.name(), "--on", keys),
                "select " + sparkJoin.hint(small.name()) + " * from " + large.name() + " join " + small.name()
                        + " using (" + keys + ")");
    }

    static Workload grouped(String name, GeneratedTable table, String keys, List<String> aggregates) {
        MillraceCommand source = MillraceCommand.of("aggregate", "@" + table.name());
        return grouped(name, List.of(table), source, "", table.name(), keys, aggregates);
    }

    static Workload grouped(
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
        return Workload.of(name, tables, millrace, sql);
    }

    /** Only single spaces part the generated words, so the peers split on those and need no regular expression. */
    static Workload wordCount(String name, GeneratedTable text) {
        UnaryOperator<String> sql = flatten -> "select word, count(*) as count from (select " + flatten
                + "(split(line, ' ')) as word from " + text.name() + ") group by word";
        return single(name, text, "wordcount", sql.apply("explode"))
                .with(Contender.DUCKDB, DuckDbPeer.query(sql.apply("unnest")));
    }

    static Workload top(String name, GeneratedTable table, String per, String order, int limit) {
        return single(
                name,
                table,
                "top",
                firstRows(table, per, order, limit),
                "--by",
                order,
                "--limit",
                Integer.toString(limit),
                "--per",
                per);
    }

    static Workload dedup(String name, GeneratedTable table, String key, String keep) {
        return single(name, table, "dedup", firstRows(table, key, keep, 1), "--by", key, "--keep", keep);
    }

    /** The form of query that Spark cuts to the limit before the shuffle. */
    private static String firstRows(GeneratedTable table, String per, String order, int limit) {
        return "select " + String.join(", ", table.columnTypes().keySet())
                + " from (select *, row_number() over (partition by " + per + " order by " + order + ") as place from "
                + table.name() + ") where place <= " + limit;
    }
}
