package io.millrace.benchmarks.scale;

import io.millrace.benchmarks.data.DataFiles;
import io.millrace.benchmarks.data.DuckDb;
import io.millrace.benchmarks.data.Format;
import io.millrace.benchmarks.data.ShopTables;
import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.data.SkewTables;
import io.millrace.benchmarks.data.TpchTables;
import io.millrace.benchmarks.workload.MillraceCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * A command with very many reducers or files.
 *
 * @param count how many of them
 * @param oracle DuckDB's query for the same result; absent where the input is too large to do more than plan
 * @param order the columns by which the result must ascend
 */
record ScaleCase(int count, MillraceCommand command, Optional<String> oracle, List<String> order) {
    static final List<String> NAMES = List.of("aggregate", "skew-join", "sort", "flat", "partitioned", "large-files");

    private static final int FILES_PER_PARTITION = 10;
    private static final String TOTALS = "count(*) as n, sum(amount) as total";

    /** Makes the case's input. The size sets the reducers and the files; the rows of a shuffle are those of a tenth. */
    static ScaleCase prepare(String name, Size size, Path data, Path scratch) throws IOException {
        int reducers = size == Size.TINY ? 10 : (int) size.of(2000);
        int files = size == Size.TINY ? 80 : (int) size.of(100_000);
        Size rows = size == Size.TINY ? Size.TINY : Size.TENTH;
        Path tables = data.resolve(rows.toString());
        return switch (name) {
            case "aggregate" -> aggregate(reducers, TpchTables.lineitem(rows).generateIn(tables));
            case "skew-join" ->
                join(
                        reducers,
                        SkewTables.narrow(rows).facts().generateIn(tables),
                        SkewTables.narrow(rows).customers().generateIn(tables));
            case "sort" -> sort(reducers, TpchTables.orders(rows).generateIn(tables));
            case "flat" -> smallFiles(files, file -> "", "email", data, scratch);
            case "partitioned" ->
                smallFiles(files, file -> "batch=" + file / FILES_PER_PARTITION, "batch", data, scratch);
            case "large-files" -> largeFiles(files, size == Size.TINY ? Size.TINY : Size.FULL, data, scratch);
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static ScaleCase aggregate(int reducers, Path lineitem) {
        String totals = "count(*) as n, sum(l_extendedprice) as total";
        return shuffle(
                reducers,
                MillraceCommand.of("aggregate", lineitem.toString(), "--by", "l_partkey", "--agg", totals),
                "select l_partkey, " + totals + " from " + rowsIn(lineitem) + " group by all",
                List.of());
    }

    private static ScaleCase join(int reducers, Path facts, Path customers) {
        return shuffle(
                reducers,
                MillraceCommand.of("join", facts.toString(), customers.toString(), "--on", "k", "--strategy", "skew"),
                "from " + rowsIn(facts) + " f join " + rowsIn(customers) + " c using (k)",
                List.of());
    }

    private static ScaleCase sort(int reducers, Path orders) {
        List<String> order = List.of("o_custkey", "o_orderdate");
        return shuffle(
                reducers,
                MillraceCommand.of("sort", orders.toString(), "--by", String.join(",", order)),
                "from " + rowsIn(orders),
                order);
    }

    private static ScaleCase shuffle(int reducers, MillraceCommand command, String oracle, List<String> order) {
        return new ScaleCase(
                reducers, command.with("--reducers", Integer.toString(reducers)), Optional.of(oracle), order);
    }

    private static ScaleCase smallFiles(int files, IntFunction<String> partitionOf, String key, Path data, Path scratch)
            throws IOException {
        Path originals = ShopTables.payments(Size.TINY).generateIn(data.resolve(Size.TINY.toString()));
        Path table = LinkedFiles.link(DataFiles.in(originals), files, partitionOf, scratch);
        String all = "read_parquet(" + DuckDb.literal(table.resolve("**/*.parquet")) + ")";
        return new ScaleCase(
                files,
                MillraceCommand.of("aggregate", table.toString(), "--by", key, "--agg", TOTALS),
                Optional.of("select " + key + ", " + TOTALS + " from " + all + " group by all"),
                List.of());
    }

    private static ScaleCase largeFiles(int files, Size ofEach, Path data, Path scratch) throws IOException {
        Path originals = TpchTables.lineitem(ofEach).generateIn(data.resolve(ofEach.toString()));
        Path table = LinkedFiles.link(DataFiles.in(originals), files, file -> "", scratch);
        return new ScaleCase(
                files, MillraceCommand.of("sort", table.toString(), "--by", "l_partkey"), Optional.empty(), List.of());
    }

    private static String rowsIn(Path folder) {
        return DuckDb.rowsIn(folder, Format.PARQUET, Map.of());
    }
}
