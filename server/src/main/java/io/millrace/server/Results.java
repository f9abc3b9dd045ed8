package io.millrace.server;

import com.google.protobuf.ByteString;
import io.millrace.core.MillraceException;
import io.millrace.core.MillraceHome;
import io.millrace.jobs.cluster.FastLocalFileSystem;
import io.millrace.tuning.run.LibJars;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** Keeps results until they are fetched or expire: small ones in memory, the others as the files that tasks wrote. */
final class Results implements AutoCloseable {
    static final int MAX_FILE_BYTES = 20_000_000;

    /** JDBC opens all endpoints at once, and each open one holds a batch in memory. */
    private static final int MAX_ENDPOINTS = 8;

    private static final int SMALL_BYTES = 1_000_000;
    private static final int MEMORY_BYTES = 64 << 20;
    private static final Duration SMALL_LIFE = Duration.ofMinutes(10);
    private static final Duration SWEEP_PERIOD = Duration.ofMinutes(1);
    private static final Duration PROMISE_LIFE = Duration.ofHours(24);
    private static final long UNKNOWN = -1;
    private static final String ROWS = "rows";

    /** Runs a query into a folder that does not exist yet, and returns the number of rows. */
    interface Writer {
        long writeTo(Path folder);
    }

    /** What a client needs to fetch a result. */
    record Offer(Schema schema, List<FlightEndpoint> endpoints, long rows, long bytes) {}

    /** A result that was offered while its query ran. */
    private record Promise(Future<Offer> query, byte[] emptyFile) {}

    private final FileSystem fs;
    private final Path root;
    private final Duration retention;
    private final Tickets tickets;
    private final Consumer<String> log;
    private final Set<ResultId> beingWritten = ConcurrentHashMap.newKeySet();
    private final Map<ResultId, List<byte[]>> small = new ConcurrentHashMap<>();
    private final Map<ResultId, Promise> promised = new ConcurrentHashMap<>();
    private final Semaphore memory = new Semaphore(MEMORY_BYTES);
    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor();

    private Results(FileSystem fs, Path root, Duration retention, Tickets tickets, Consumer<String> log) {
        this.fs = fs;
        this.root = root;
        this.retention = retention;
        this.tickets = tickets;
        this.log = log;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A sweep logs its own failures.
    static Results open(Configuration conf, ServerOptions options, Tickets tickets, Consumer<String> log)
            throws IOException {
        Path root = options.results();
        if (root == null) {
            root = LibJars.isLocal(conf)
                    ? new Path(MillraceHome.path().resolve("results").toUri())
                    : new Path(FileSystem.get(conf).getHomeDirectory(), ".millrace/results");
        }
        Configuration own = new Configuration(conf);
        FastLocalFileSystem.install(own);
        FileSystem fs = root.getFileSystem(own);
        FileSystem direct = fs instanceof LocalFileSystem local ? local.getRaw() : fs;
        Results results = new Results(direct, fs.makeQualified(root), options.retention(), tickets, log);
        long period = Math.max(1, shorter(options.retention(), SWEEP_PERIOD).toMillis());
        results.sweeper.scheduleWithFixedDelay(results::sweep, 0, period, TimeUnit.MILLISECONDS);
        return results;
    }

    private static Duration shorter(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }

    Offer keep(Writer writer) throws IOException {
        ResultId draft = ResultId.expiringIn(retention);
        beingWritten.add(draft);
        try {
            fs.mkdirs(folder(draft), new FsPermission("700"));
            long rows = writer.writeTo(new Path(folder(draft), ROWS));
            List<FileStatus> files = files(draft);
            long bytes = files.stream().mapToLong(FileStatus::getLen).sum();
            Schema schema = Fetch.readSchema(part(files.get(0)));
            boolean inMemory = bytes < SMALL_BYTES && memory.tryAcquire((int) bytes);
            return new Offer(schema, inMemory ? hold(files, (int) bytes) : publish(draft, files.size()), rows, bytes);
        } finally {
            // A cancelled query cleans up too.
            Thread.interrupted();
            beingWritten.remove(draft);
            fs.delete(folder(draft), true);
        }
    }

    private List<FlightEndpoint> hold(List<FileStatus> files, int bytes) throws IOException {
        List<byte[]> contents = new ArrayList<>();
        try {
            for (FileStatus file : files) {
                try (InputStream in = fs.open(file.getPath())) {
                    contents.add(in.readAllBytes());
                }
            }
        } catch (IOException e) {
            memory.release(bytes);
            throw e;
        }
        ResultId id = ResultId.expiringIn(shorter(retention, SMALL_LIFE));
        small.put(id, contents);
        // Flight says of an endpoint without a time of expiry that it may be good for one fetch only.
        return List.of(new FlightEndpoint(tickets.issue(new Tickets.Claim(id, 0, files.size()))));
    }

    private List<FlightEndpoint> publish(ResultId draft, int files) throws IOException {
        ResultId id = ResultId.expiringIn(retention);
        if (!fs.rename(folder(draft), folder(id))) {
            throw new IOException("Cannot rename " + folder(draft));
        }
        int count = Math.min(files, MAX_ENDPOINTS);
        return IntStream.range(0, count)
                .mapToObj(i -> new Tickets.Claim(id, files * i / count, files * (i + 1) / count))
                .map(claim -> FlightEndpoint.builder(tickets.issue(claim))
                        .setExpirationTime(id.expiry())
                        .build())
                .toList();
    }

    /**
     * Offers endpoints that stand for the result's own, once it has them. JDBC can cancel a fetch, or time it out, but not
     * the call that asks for the endpoints.
     */
    Offer promise(Future<Offer> query, byte[] emptyFile) {
        ResultId id = ResultId.expiringIn(PROMISE_LIFE);
        promised.put(id, new Promise(query, emptyFile));
        List<FlightEndpoint> endpoints = IntStream.range(0, MAX_ENDPOINTS)
                .mapToObj(i -> new FlightEndpoint(tickets.issue(new Tickets.Claim(id, i, i + 1))))
                .toList();
        return new Offer(ArrowValues.schema(emptyFile), endpoints, UNKNOWN, UNKNOWN);
    }

    /** The Arrow files that a ticket stands for. It waits for a query that is still running. */
    List<Fetch.Part> claim(ByteString ticket) throws IOException {
        Tickets.Claim claim = tickets.check(ticket);
        Promise promise = promised.get(claim.result());
        if (promise != null) {
            List<FlightEndpoint> real = Admission.await(promise.query()).endpoints();
            return claim.from() < real.size()
                    ? claim(Tickets.handleOf(real.get(claim.from())))
                    : List.of(Fetch.Part.of(promise.emptyFile()));
        }
        List<byte[]> contents = release(claim.result());
        if (contents != null) {
            return contents.stream().map(Fetch.Part::of).toList();
        }
        List<FileStatus> files = files(claim.result());
        if (files.size() < claim.to()) {
            throw Tickets.gone();
        }
        return files.subList(claim.from(), claim.to()).stream().map(this::part).toList();
    }

    /** A local file is read straight into Arrow's memory. */
    private Fetch.Part part(FileStatus file) {
        return () -> fs instanceof RawLocalFileSystem disk
                ? Files.newByteChannel(disk.pathToFile(file.getPath()).toPath())
                : Channels.newChannel(fs.open(file.getPath(), 1 << 16));
    }

    void discard(FlightEndpoint endpoint) throws IOException {
        ResultId id = tickets.check(Tickets.handleOf(endpoint)).result();
        Promise promise = promised.remove(id);
        if (promise != null && !promise.query().cancel(true)) {
            discard(Admission.await(promise.query()).endpoints().get(0));
        }
        release(id);
        fs.delete(folder(id), true);
    }

    private @Nullable List<byte[]> release(ResultId id) {
        List<byte[]> contents = small.remove(id);
        if (contents != null) {
            contents.forEach(bytes -> memory.release(bytes.length));
        }
        return contents;
    }

    private Path folder(ResultId id) {
        return new Path(root, id.toString());
    }

    private List<FileStatus> files(ResultId id) throws IOException {
        return list(new Path(folder(id), ROWS))
                .filter(file -> file.getPath().getName().startsWith("part-"))
                .toList();
    }

    private Stream<FileStatus> list(Path folder) throws IOException {
        try {
            return Arrays.stream(fs.listStatus(folder)).sorted();
        } catch (FileNotFoundException absent) {
            return Stream.empty();
        }
    }

    private void sweep() {
        promised.keySet().removeIf(ResultId::hasExpired);
        small.keySet().stream().filter(ResultId::hasExpired).forEach(this::release);
        try {
            for (FileStatus entry : list(root).toList()) {
                Optional<ResultId> id = ResultId.parse(entry.getPath().getName());
                if (id.isPresent() && id.get().hasExpired() && !beingWritten.contains(id.get())) {
                    fs.delete(entry.getPath(), true);
                }
            }
        } catch (IOException | RuntimeException e) {
            log.accept("Warning: expired results in " + root + " could not be removed: "
                    + MillraceException.from(e).detail());
        }
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
    }
}
