package io.millrace.benchmarks.served;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.process.Checkout;
import io.millrace.benchmarks.process.Jvm;
import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.benchmarks.process.Resident;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Engine;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.spark.SparkProcess;
import io.millrace.benchmarks.spark.SparkTables;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A running {@code serve} with a Flight client, and a running Spark session, over the same tables. */
final class Sessions implements Closeable {
    private static final Pattern PORT = Pattern.compile(":(\\d+)/");
    private static final Pattern WARM = Pattern.compile("(Warmed up|warming up failed)");
    private static final Duration LULL = Duration.ofMillis(100);
    /** A fifth of one core. The clock ticks in hundredths. */
    private static final double IDLE_CPU_SECONDS = 0.021;

    private static final int MOST_LULLS = 50;

    private final Map<Engine, Resident> engines = new EnumMap<>(Engine.class);
    private final Map<Engine, Resident> clients = new EnumMap<>(Engine.class);

    /** Generates the tables, and starts the engines that take part in the race. */
    static Sessions justStarted(List<GeneratedTable> tables, Race race) throws IOException, InterruptedException {
        return new Sessions(tables, race);
    }

    /** Also waits for the server, which would otherwise warm up while Spark is timed. */
    static Sessions warm(List<GeneratedTable> tables, Race race) throws IOException, InterruptedException {
        Sessions sessions = new Sessions(tables, race);
        if (sessions.engines.containsKey(Engine.MILLRACE)) {
            sessions.engine(Engine.MILLRACE).awaitInLog(WARM);
        }
        return sessions;
    }

    private Sessions(List<GeneratedTable> tables, Race race) throws IOException, InterruptedException {
        for (GeneratedTable table : tables) {
            table.generateIn(race.dataFolder());
        }
        for (Contender contender : race.contenders()) {
            if (contender.engine() == Engine.MILLRACE) {
                startServer(tables, race.newTrial());
            } else {
                startSpark(tables, race.newTrial());
            }
        }
    }

    /** The process that runs the queries. */
    Resident engine(Engine engine) {
        return requireNonNull(engines.get(engine));
    }

    /** The process of a {@link QueryClient}. */
    Resident client(Engine engine) {
        return requireNonNull(clients.get(engine));
    }

    /** A JVM goes on compiling after a query, which would take cores from whichever engine runs next. */
    void awaitIdle() {
        for (int lull = 0; lull < MOST_LULLS; lull++) {
            double before = cpuSeconds();
            LockSupport.parkNanos(LULL.toNanos());
            if (cpuSeconds() - before < IDLE_CPU_SECONDS) {
                return;
            }
        }
    }

    private double cpuSeconds() {
        return Stream.concat(engines.values().stream(), clients.values().stream())
                .distinct()
                .mapToDouble(Resident::cpuSeconds)
                .sum();
    }

    private void startServer(List<GeneratedTable> tables, Trial trial) throws IOException, InterruptedException {
        Path catalog = trial.folder().resolve("catalog.yaml");
        Map<String, String> paths = new TreeMap<>();
        tables.forEach(table ->
                paths.put(table.name(), table.folderIn(trial.dataFolder()).toString()));
        // JSON is YAML.
        new ObjectMapper().writeValue(catalog.toFile(), Map.of("tables", paths));
        ProcessBuilder serve =
                MillraceScript.process(List.of("serve", "--catalog", catalog.toString(), "--port", "0"), trial);
        Resident server = new Resident(serve, trial.folder());
        engines.put(Engine.MILLRACE, server);
        ProcessBuilder client = Jvm.running(
                List.of("-XX:+UseParallelGC", "--add-opens=java.base/java.nio=ALL-UNNAMED"),
                Checkout.libraryClassPath(),
                FlightReader.class,
                List.of(server.awaitInLog(PORT), trial.home().resolve("token").toString()));
        clients.put(Engine.MILLRACE, new Resident(client, trial.folder()));
    }

    private void startSpark(List<GeneratedTable> tables, Trial trial) throws IOException {
        Resident spark = new Resident(
                SparkProcess.of(SparkRowReader.class, List.of(), SparkTables.describe(tables, trial), trial),
                trial.folder());
        engines.put(Engine.SPARK, spark);
        clients.put(Engine.SPARK, spark);
    }

    @Override
    public void close() {
        clients.values().forEach(Resident::close);
        engines.values().forEach(Resident::close);
    }
}
