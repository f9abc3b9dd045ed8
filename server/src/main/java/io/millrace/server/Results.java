package io.millrace.server;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.SettableFuture;
import io.grpc.Context;
import io.millrace.core.MillraceException;
import io.millrace.jobs.SqlDescription;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Follows each result from its query to its expiry, and finds the files that a claim stands for. */
final class Results implements AutoCloseable {
    /** JDBC opens all endpoints at once, and each open one holds memory. */
    private static final int MAX_ENDPOINTS = 8;

    private static final Duration HELD_LIFE = Duration.ofMinutes(10);
    private static final Duration PROMISE_LIFE = Duration.ofHours(24);
    private static final Duration SWEEP_PERIOD = Duration.ofMinutes(1);

    /** Runs a query into a folder that does not exist yet. */
    interface Writer {
        Written writeTo(Path folder);
    }

    /** {@code bytes} is what a client receives, which is more than the files take. It may be unknown. */
    record Written(SqlDescription description, long rows, long bytes) {}

    private final ResultFolders folders;
    private final HeldResults held = new HeldResults();
    private final Map<ResultId, Future<Offer>> promised = new ConcurrentHashMap<>();
    private final Duration retention;
    private final Consumer<String> log;
    private final ScheduledExecutorService sweeper =
            new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());

    private Results(ResultFolders folders, Duration retention, Consumer<String> log) {
        this.log = log;
        this.folders = folders;
        this.retention = retention;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A sweep logs its own failures.
    static Results open(ResultFolders folders, Duration retention, Consumer<String> log) {
        Results results = new Results(folders, retention, log);
        long period = Math.max(1, Comparators.min(retention, SWEEP_PERIOD).toMillis());
        results.sweeper.scheduleWithFixedDelay(results::sweep, 0, period, TimeUnit.MILLISECONDS);
        return results;
    }

    /** Starts the query of the current call. If that is cancelled or broken off, however late, nothing is kept. */
    ListenableFuture<Offer> start(Admission admission, Writer writer) {
        SettableFuture<ResultId> made = SettableFuture.create();
        ListenableFuture<Offer> query = admission.start(() -> keep(writer, made::set));
        Runnable removeOnceMade = () -> made.addListener(() -> removeUnwanted(Futures.getUnchecked(made)), sweeper);
        // A cancelled future drops what its work goes on to return.
        query.addListener(
                () -> {
                    if (resultOf(query).isEmpty()) {
                        removeOnceMade.run();
                    }
                },
                Runnable::run);
        // gRPC also cancels the context of a call that it has answered, but without a cause.
        Context.current()
                .addListener(
                        call -> {
                            if (call.cancellationCause() != null && !query.cancel(true)) {
                                removeOnceMade.run();
                            }
                        },
                        Runnable::run);
        return query;
    }

    /** {@code onEnd} hears under which name the result may be, even after a failure. */
    private Offer keep(Writer writer, Consumer<ResultId> onEnd) throws IOException {
        ResultId draft = ResultId.expiringIn(retention);
        ResultId id = draft;
        try {
            Written written = writer.writeTo(folders.begin(draft));
            List<FileStatus> files = folders.files(draft);
            long bytes = written.bytes();
            id = ResultId.expiringIn(Comparators.min(retention, HELD_LIFE));
            long storedBytes = files.stream().mapToLong(FileStatus::getLen).sum();
            // A client that receives a large result may fetch it again, however small its files are.
            if (bytes != Offer.UNKNOWN && held.hold(id, folders.parts(files), Math.max(bytes, storedBytes))) {
                return new Offer(
                        written.description(), List.of(new Tickets.Claim(id, 0, files.size())), written.rows(), bytes);
            }
            // The time of retention starts here.
            id = ResultId.expiringIn(retention);
            folders.rename(draft, id);
            return new Offer(written.description(), deal(id, files.size()), written.rows(), bytes);
        } finally {
            onEnd.accept(id);
            // A cancelled query cleans up too.
            Thread.interrupted();
            folders.delete(draft);
        }
    }

    private static List<Tickets.Claim> deal(ResultId id, int files) {
        int count = Math.min(files, MAX_ENDPOINTS);
        return IntStream.range(0, count)
                .mapToObj(i -> new Tickets.Claim(id, files * i / count, files * (i + 1) / count))
                .toList();
    }

    /**
     * Offers endpoints that stand for the result's own, once it has them. JDBC can cancel a fetch, or time it out, but not
     * the call that asks for the endpoints.
     */
    Offer promise(Future<Offer> query, SqlDescription description) {
        ResultId id = ResultId.expiringIn(PROMISE_LIFE);
        promised.put(id, query);
        return new Offer(description, deal(id, MAX_ENDPOINTS), Offer.UNKNOWN, Offer.UNKNOWN);
    }

    /** Whether a result is sure to allow any number of fetches until it expires. */
    boolean isLasting(ResultId id) {
        return !held.contains(id) && !promised.containsKey(id);
    }

    /** It waits for a query that is still running. */
    List<Fetch.Part> files(Tickets.Claim claim) throws IOException {
        Future<Offer> query = promised.get(claim.result());
        if (query != null) {
            Offer real = Admission.await(query);
            if (real.id().hasExpired()) {
                throw Tickets.gone();
            }
            return claim.from() < real.claims().size()
                    ? files(real.claims().get(claim.from()))
                    : List.of(Fetch.Part.of(
                            ArrowValues.emptyFile(real.description().result())));
        }
        Optional<List<Fetch.Part>> small = held.take(claim.result());
        if (small.isPresent()) {
            return small.get();
        }
        List<FileStatus> files = folders.files(claim.result());
        if (files.size() < claim.to()) {
            throw Tickets.gone();
        }
        return folders.parts(files.subList(claim.from(), claim.to()));
    }

    /** Kills a result's query, or removes what it made. */
    void discard(ResultId id) throws IOException {
        Future<Offer> query = promised.remove(id);
        if (query != null) {
            query.cancel(true);
        }
        remove(query == null ? id : resultOf(query).orElse(id));
    }

    private void remove(ResultId id) throws IOException {
        held.take(id);
        folders.delete(id);
    }

    private void removeUnwanted(ResultId id) {
        try {
            remove(id);
        } catch (IOException | RuntimeException e) {
            log.accept("Warning: the result of a cancelled query stays until it expires: "
                    + MillraceException.from(e).detail());
        }
    }

    /** Absent if the query is running, or failed. */
    private static Optional<ResultId> resultOf(Future<Offer> query) {
        try {
            return query.isDone() ? Optional.of(Futures.getDone(query).id()) : Optional.empty();
        } catch (ExecutionException | CancellationException failed) {
            return Optional.empty();
        }
    }

    private void sweep() {
        promised.keySet().removeIf(ResultId::hasExpired);
        promised.values()
                .removeIf(query -> resultOf(query).filter(ResultId::hasExpired).isPresent());
        held.removeExpired();
        folders.removeExpired(log);
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
    }
}
