package io.millrace.server;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.core.MillraceException;
import io.millrace.formats.output.Workspace;
import io.millrace.formats.parquet.read.ParquetTable;
import io.millrace.history.History;
import io.millrace.jobs.Millrace;
import io.millrace.tuning.Profile;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.auth2.BearerCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Has the JVM load and compile what queries need before clients send any. It sends {@link Exercises} to a private second
 * server, which shares its code and its room for footers with the real one, but not its queue, token, catalog, results,
 * history or cluster.
 */
@SuppressWarnings("try") // Flight's clients may throw anything on closing.
final class WarmUp implements AutoCloseable {
    /** The planner's code runs once in a query, so it takes a few hundred before the JVM compiles it. */
    static final int ROUNDS = 18;

    private static final int SMALL_ROUNDS_PER_LARGE = 6;
    private static final int REFETCHES = 10;
    private static final long REFETCHED_BYTES = 8_000_000;
    private static final Duration POLL = Duration.ofMillis(100);
    private static final String LOOPBACK = "127.0.0.1";

    private final Configuration conf;
    private final int rounds;
    private final BooleanSupplier isIdle;
    private final Thread thread;
    private volatile boolean stopped;

    /** Each short step waits until the real server {@code isIdle}. */
    WarmUp(Configuration site, int rounds, BooleanSupplier isIdle, Consumer<String> log) {
        this.conf = localOnly(site);
        this.rounds = rounds;
        this.isIdle = isIdle;
        thread = new Thread(() -> run(log), "millrace-warm-up");
    }

    private static Configuration localOnly(Configuration site) {
        Configuration conf = new Configuration(site);
        conf.getPropsWithPrefix("millrace.").keySet().stream()
                .map(key -> "millrace." + key)
                // Both servers' footers are kept in one place, under one budget.
                .filter(key -> !key.equals(ParquetTable.KEPT_FOOTERS.key()))
                .forEach(conf::unset);
        conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
        conf.set(FileSystem.FS_DEFAULT_NAME_KEY, FileSystem.DEFAULT_FS);
        // Encrypting would need a job, which takes the turn of clients' large stages.
        conf.setBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, false);
        return conf;
    }

    void start() {
        thread.start();
    }

    void awaitEnd() throws InterruptedException {
        thread.join();
    }

    private void run(Consumer<String> log) {
        Path temporary = new Path(conf.get("hadoop.tmp.dir"));
        try (Workspace folder = Workspace.open(conf, temporary, "millrace-warm-up-", Token::unguessable)) {
            conf.set(History.DIR_KEY, new Path(folder.path(), "history").toString());
            exerciseIn(folder.path());
            if (rounds > 0) {
                log.accept("Warmed up.");
            }
        } catch (CancellationException stopping) {
            // The server is closing.
        } catch (Exception e) {
            log.accept("Warning: warming up failed, so the first queries may be slower: "
                    + MillraceException.from(e).detail());
        }
    }

    private void exerciseIn(Path folder) throws Exception {
        java.nio.file.Path local = java.nio.file.Path.of(folder.toUri());
        Exercises.writeSeed(local);
        Path catalog = new Path(Exercises.writeCatalog(local).toUri());
        Duration ample = Duration.ofHours(1);
        ServerOptions options = new ServerOptions(
                catalog,
                LOOPBACK,
                0,
                null,
                local.resolve("token"),
                new Path(folder, "results"),
                ample,
                ample,
                1,
                0,
                Profile.AUTO);
        try (SqlServer server = SqlServer.start(conf, options, line -> {});
                BufferAllocator allocator = new RootAllocator();
                FlightSqlClient client = new FlightSqlClient(
                        FlightClient.builder(allocator, Location.forGrpcInsecure(LOOPBACK, server.port()))
                                .build())) {
            CallOption token = new CredentialCallOption(new BearerCredentialWriter(
                    Files.readString(options.tokenFile()).strip()));
            // Every query needs the way to the client, so that is loaded first.
            write(Exercises.FIRST_TABLE, catalog, folder);
            awaitTurn();
            exercise(client, Exercises.FIRST_QUERY, token);
            if (rounds > 0) {
                Exercises.OTHER_TABLES.forEach(table -> write(table, catalog, folder));
            }
            for (int round = 0; round < rounds; round++) {
                String table = round % SMALL_ROUNDS_PER_LARGE == 1 ? Exercises.LARGE : Exercises.SMALL;
                for (String query : Exercises.queriesOver(table)) {
                    awaitTurn();
                    exercise(client, query, token);
                }
            }
        }
    }

    private void write(Exercises.Derived table, Path catalog, Path folder) {
        awaitTurn();
        Millrace.sql(conf, table.query())
                .catalog(catalog)
                .partitionBy(table.partitionBy())
                .output(new Path(folder, table.file()))
                .run();
    }

    private void exercise(FlightSqlClient client, String query, CallOption token) throws Exception {
        FlightInfo result = client.execute(query, token);
        fetch(client, result, token);
        // Code that runs once for each batch needs many of them, and fetching again is the cheapest way to those.
        for (int again = 0; again < REFETCHES && result.getBytes() > REFETCHED_BYTES; again++) {
            awaitTurn();
            fetch(client, result, token);
        }
        client.cancelFlightInfo(new CancelFlightInfoRequest(result), token);
    }

    private static void fetch(FlightSqlClient client, FlightInfo result, CallOption token) throws Exception {
        for (FlightEndpoint endpoint : result.getEndpoints()) {
            try (FlightStream rows = client.getStream(endpoint.getTicket(), token)) {
                while (rows.next()) {
                    rows.getRoot().clear();
                }
            }
        }
    }

    private void awaitTurn() {
        while (!stopped && !isIdle.getAsBoolean()) {
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
        if (stopped) {
            throw new CancellationException();
        }
    }

    /** Waits for the step that is under way, and for the folder to be removed. */
    @Override
    public void close() {
        stopped = true;
        Uninterruptibles.joinUninterruptibly(thread);
    }
}
