package io.millrace.server;

import io.grpc.netty.NettyServerBuilder;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.Location;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.hadoop.conf.Configuration;

/** Answers Arrow Flight SQL with read-only queries over the tables of a catalog. */
public final class SqlServer implements AutoCloseable {
    private static final int MAX_MESSAGE_BYTES = 2 * Query.MAX_BYTES;
    /** A fetch reads its next batch once less than this waits to be sent. Flight's default is 10 MB. */
    private static final int UNSENT_BYTES = 512 << 10;

    private static final int SHUTDOWN_SECONDS = 2;
    /** A client's queries often come in bursts, which warming up should not get between. */
    private static final Duration LULL = Duration.ofSeconds(1);

    private final BufferAllocator allocator;
    private final Admission admission;
    private final Results results;
    private final FlightServer flight;
    private final WarmUp warmUp;

    private SqlServer(
            BufferAllocator allocator, Admission admission, Results results, FlightServer flight, WarmUp warmUp) {
        this.warmUp = warmUp;
        this.allocator = allocator;
        this.admission = admission;
        this.results = results;
        this.flight = flight;
    }

    /** Returns once it listens. {@code log} gets a line for each fetch and each trouble, from any thread. */
    public static SqlServer start(Configuration conf, ServerOptions options, Consumer<String> log) throws IOException {
        requireOpenBuffers();
        // Under hadoop jar, Netty would load the native library of Hadoop's release, which lacks functions that ours
        // calls.
        System.setProperty("io.netty.transport.noNative", "true");
        Location location = location(options);
        Tables tables = new Tables(conf, options.catalog(), options.profile());
        tables.names();
        Token token = Token.load(options.tokenFile());
        BufferAllocator allocator = new RootAllocator();
        Admission admission = new Admission(options.maxQueries(), options.maxQueued());
        Results results = Results.open(new ResultFolders(conf, options.results()), options.retention(), log);
        QueryProducer producer =
                new QueryProducer(tables, admission, results, new Tickets(token), options.patience(), allocator, log);
        try {
            FlightServer.Builder builder = FlightServer.builder(allocator, location, producer)
                    .headerAuthenticator(token)
                    .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                    .backpressureThreshold(UNSENT_BYTES)
                    // Frees the queries and fetches of a client that vanished without closing its connection.
                    .transportHint("grpc.builderConsumer", (Consumer<NettyServerBuilder>)
                            grpc -> grpc.keepAliveTime(1, TimeUnit.MINUTES));
            ServerOptions.Tls tls = options.tls();
            if (tls != null) {
                builder.useTls(tls.certificate().toFile(), tls.key().toFile());
            }
            WarmUp warmUp =
                    new WarmUp(conf, WarmUp.ROUNDS, () -> admission.isIdleFor(LULL) && !producer.hasOpenFetches(), log);
            return new SqlServer(allocator, admission, results, builder.build().start(), warmUp);
        } catch (IOException | IllegalArgumentException e) {
            results.close();
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "Cannot serve on " + location.getUri() + ": " + cause.getMessage()
                            + ". Check --host and --port, and any --tls-cert and --tls-key.",
                    e);
        }
    }

    private static void requireOpenBuffers() {
        if (!ByteBuffer.class.getModule().isOpen("java.nio", SqlServer.class.getModule())) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED,
                    "Arrow needs the JVM option --add-opens=java.base/java.nio=ALL-UNNAMED. Under hadoop jar, put it in"
                            + " HADOOP_CLIENT_OPTS.");
        }
    }

    private static Location location(ServerOptions options) throws UnknownHostException {
        if (options.tls() != null) {
            return Location.forGrpcTls(options.host(), options.port());
        }
        InetAddress address = InetAddress.getByName(options.host());
        if (!address.isLoopbackAddress()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "Other machines can reach " + options.host() + ", so it needs TLS. Give --tls-cert and --tls-key.");
        }
        return Location.forGrpcInsecure(address.getHostAddress(), options.port());
    }

    /** Starts to run made-up queries while no client has any, so that theirs find compiled code. Call it once at most. */
    public void warmUp() {
        // A client that waited for the start is about to send its first query.
        admission.restartIdleTime();
        warmUp.start();
    }

    /** Sends one made-up query to a private server and fetches its result, which loads the classes that serving needs. */
    public static void rehearse(Configuration conf, Consumer<String> log) throws InterruptedException {
        try (WarmUp firstQuery = new WarmUp(conf, 0, () -> true, log)) {
            firstQuery.start();
            firstQuery.awaitEnd();
        }
    }

    public int port() {
        return flight.getPort();
    }

    /** The memory that fetches hold outside the heap. */
    long bufferedBytes() {
        return allocator.getAllocatedMemory();
    }

    /** Stops the running queries, and waits until they have cleaned up. Large results stay for the next start. */
    @Override
    public void close() {
        flight.shutdown();
        try {
            admission.stop();
            flight.awaitTermination(SHUTDOWN_SECONDS, TimeUnit.SECONDS);
            flight.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            results.close();
            warmUp.close();
        }
    }
}
