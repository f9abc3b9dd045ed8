package io.millrace.benchmarks;

import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.TpchTables;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.rank.Median;
import org.apache.spark.launcher.JavaModuleOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command behind {@code bin/benchmark fetch}. */
@Command(
        name = "fetch",
        sortOptions = false,
        description =
                "Times 10M rows of lineitem on their way to a client: from millrace serve, and from Spark's toLocalIterator.")
final class FetchBenchmark implements Callable<Integer> {
    /** 1M and 10M whole rows, and 10M of four columns. The first also warms each engine up. */
    private static final List<String> QUERIES = List.of(
            "select * from lineitem where l_orderkey <= 1000000",
            "select * from lineitem where l_orderkey <= 10000000",
            "select l_orderkey, l_partkey, l_extendedprice, l_shipdate from lineitem where l_orderkey <= 10000000");

    private static final String SMALL_QUERY =
            "select l_shipmode, count(*) from lineitem where l_orderkey <= 1000 group by l_shipmode";
    private static final int SMALL_RUNS = 9;
    private static final Pattern PORT = Pattern.compile(":(\\d+)/");

    /** One query, from sending it to its last row. The sum is of the hashes of the values. */
    record Delivery(double seconds, long rows, long sum) {
        private static final String MARK = "delivered ";

        static List<Delivery> in(Path log) throws IOException {
            return Files.readAllLines(log).stream()
                    .filter(line -> line.startsWith(MARK))
                    .map(line -> line.split(" ", -1))
                    .map(words -> new Delivery(
                            Double.parseDouble(words[1]), Long.parseLong(words[2]), Long.parseLong(words[3])))
                    .toList();
        }

        static void print(long startNanos, long rows, long sum) {
            System.out.println(MARK + (System.nanoTime() - startNanos) / 1e9 + " " + rows + " " + sum);
        }
    }

    @Mixin
    RaceOptions options = new RaceOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        return options.atEachSize(
                List.of(Contender.MILLRACE), scratch -> MillraceCommand.smallTemplate(), (size, race) -> {
                    GeneratedTable table = TpchTables.lineitem(size);
                    table.generateIn(race.dataFolder());
                    return new RaceOptions.Findings(measure(table.folderIn(race.dataFolder()), race), List.of());
                });
    }

    private static String measure(Path table, Race race) throws IOException, InterruptedException {
        Path home = Files.createTempDirectory(race.scratchFolder(), "server");
        Path catalog = Files.writeString(home.resolve("catalog.yaml"), "tables: {lineitem: '" + table + "'}");
        ProcessBuilder serve = MillraceCommand.process(
                List.of("serve", "--catalog", catalog.toString(), "--port", "0"), race.heapMegabytes());
        serve.environment().put("MILLRACE_HOME", home.toString());
        Process server = serve.start();
        try (BufferedReader log = server.errorReader()) {
            String port = log.lines()
                    .flatMap(line -> PORT.matcher(line).results())
                    .findFirst()
                    .orElseThrow(() -> new IOException("The server did not start"))
                    .group(1);
            List<String> door = List.of(port, home.resolve("token").toString());
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("Rows", "Flight, s", "toLocalIterator, s", "Spark ÷ Flight", "Server's peak memory, MiB"));
            List<String> repeated = QUERIES.stream()
                    .flatMap(query -> Collections.nCopies(race.runs(), query).stream())
                    .toList();
            List<Delivery> spark = spark(table, repeated, race);
            for (int i = 0; i < QUERIES.size(); i++) {
                List<Delivery> ours = flight(door, Collections.nCopies(race.runs(), QUERIES.get(i)), home);
                rows.add(compare(ours, spark.subList(i * race.runs(), (i + 1) * race.runs()), server));
            }
            double small = median(flight(door, Collections.nCopies(SMALL_RUNS, SMALL_QUERY), home));
            return MarkdownReport.table(rows) + "\nA small query: " + MarkdownReport.number(3, small) + " s.\n";
        } finally {
            server.destroy();
        }
    }

    private static List<String> compare(List<Delivery> ours, List<Delivery> spark, Process server) throws IOException {
        if (Stream.concat(ours.stream(), spark.stream())
                        .map(one -> List.of(one.rows(), one.sum()))
                        .distinct()
                        .count()
                > 1) {
            throw new IOException("The rows disagree: " + ours + " against " + spark);
        }
        long peakKibibytes = Files.readAllLines(Path.of("/proc/" + server.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
        return List.of(
                Long.toString(ours.get(0).rows()),
                MarkdownReport.number(2, median(ours)),
                MarkdownReport.number(2, median(spark)),
                MarkdownReport.number(2, median(spark) / median(ours)),
                Long.toString(peakKibibytes >> 10));
    }

    private static double median(List<Delivery> deliveries) {
        return new Median()
                .evaluate(deliveries.stream().mapToDouble(Delivery::seconds).toArray());
    }

    /** The client takes Flight from Millrace's own libraries, whose Netty is not Spark's. */
    private static List<Delivery> flight(List<String> door, List<String> queries, Path folder)
            throws IOException, InterruptedException {
        Path checkout = Path.of(MillraceCommand.script()).resolveSibling("..");
        String classPath = Stream.of("benchmarks/target/classes", "cli/target/lib/*", "cli/target/lib/hadoop/*")
                .map(entry -> checkout.resolve(entry).toString())
                .collect(Collectors.joining(File.pathSeparator));
        List<String> options = List.of("-XX:+UseParallelGC", "--add-opens=java.base/java.nio=ALL-UNNAMED");
        return deliveries(
                Trial.java(
                        options,
                        classPath,
                        FlightReader.class,
                        Stream.concat(door.stream(), queries.stream()).toList()),
                folder);
    }

    private static List<Delivery> spark(Path table, List<String> queries, Race race)
            throws IOException, InterruptedException {
        List<String> options = new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        options.addAll(List.of("-Xmx" + race.heapMegabytes() + "m", "-XX:+UseParallelGC"));
        List<String> arguments =
                Stream.concat(Stream.of(table.toString()), queries.stream()).toList();
        ProcessBuilder process =
                Trial.java(options, System.getProperty("java.class.path"), SparkRowReader.class, arguments);
        process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        return deliveries(process, race.scratchFolder());
    }

    private static List<Delivery> deliveries(ProcessBuilder process, Path folder)
            throws IOException, InterruptedException {
        try {
            Timing.of(process, folder);
        } catch (Timing.ProcessFailedException e) {
            throw new IOException(e);
        }
        return Delivery.in(folder.resolve("log"));
    }
}
