package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.flight.CallOptions;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

/** Endpoints, tickets and limits, through Flight's own client. */
class ResultsTest extends ServerFixture {
    private static final String LARGE = "select n, text from numbers where n < 100000";

    @Test
    void offersALargeResultAsOrderedEndpointsOverBoundedFiles() throws Exception {
        start();
        try (FlightSqlClient client = flight()) {
            FlightInfo info = client.execute("select n, text, upper(text) as loud from numbers order by n", bearer());
            assertThat(info.getOrdered()).isTrue();
            assertThat(info.getRecords()).isEqualTo(MANY);
            assertThat(info.getEndpoints()).hasSizeGreaterThan(3);
            long[] all = info.getEndpoints().parallelStream()
                    .flatMapToLong(
                            endpoint -> Arrays.stream(Assertions.assertDoesNotThrow(() -> fetch(client, endpoint))))
                    .toArray();
            assertThat(Arrays.mismatch(all, LongStream.range(0, MANY).toArray()))
                    .isEqualTo(-1);
            try (Stream<Path> files = Files.walk(folder.resolve("results"))) {
                assertThat(files.mapToLong(file -> file.toFile().length()).max().orElseThrow())
                        .isBetween(18_000_000L, 20_000_000L);
            }
            assertThat(Files.getPosixFilePermissions(
                            folder.resolve("results").resolve(results().get(0))))
                    .allMatch(right -> right.name().startsWith("OWNER"));

            client.cancelFlightInfo(new CancelFlightInfoRequest(info), bearer());
            assertThat(results()).isEmpty();
        }
    }

    @Test
    void handsOverASmallResultOnceAndKeepsNoFile() throws Exception {
        start();
        try (FlightSqlClient client = flight()) {
            FlightInfo info = client.execute("select n from numbers where n < 3", bearer());
            assertThat(results()).isEmpty();
            assertThat(info.getEndpoints()).hasSize(1);
            assertThat(fetch(client, info.getEndpoints().get(0))).containsExactlyInAnyOrder(0, 1, 2);
            assertRefused(
                    FlightStatusCode.NOT_FOUND,
                    () -> fetch(client, info.getEndpoints().get(0)));
        }
    }

    @Test
    void keepsALargeResultForAnotherFetchHoweverSmallItsFiles() throws Exception {
        start();
        String sparse = "select if(n % 1000 = 0, n, null) from numbers where n < ";
        try (FlightSqlClient client = flight()) {
            FlightInfo large = client.execute(sparse + 130_000, bearer());
            assertThat(storedBytes()).isLessThan(500_000);
            assertThat(countRows(client, large)).isEqualTo(130_000);
            assertThat(countRows(client, large)).isEqualTo(130_000);

            FlightInfo small = client.execute(sparse + 115_000, bearer());
            assertThat(countRows(client, small)).isEqualTo(115_000);
            assertRefused(FlightStatusCode.NOT_FOUND, () -> countRows(client, small));
        }
    }

    private List<Path> storedFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("results"))) {
            return files.filter(file -> file.toString().endsWith(".arrow"))
                    .sorted()
                    .toList();
        }
    }

    private long storedBytes() throws IOException {
        return storedFiles().stream().mapToLong(file -> file.toFile().length()).sum();
    }

    @Test
    void storesNumbersNarrowAndSendsThemAsTheirTypes() throws Exception {
        start();
        // The power grows along the rows, and each is met with both signs and its neighbour, so every width's edges
        // occur.
        String query = """
                select n, v, cast(v as decimal(19, 0)), if(n % 50 = 0, v, null), int(n % 100), date_add(date '1970-01-01', int(n % 300 - 150)),
                  if(n < 250000, cast(n as decimal(38, 0)), 12345678901234567890123456789), timestamp(n % 3)
                from (select n, (bigint(power(2, n div 4800)) - n % 2) * if(n % 4 < 2, 1, -1) as v from numbers where n < 300000)
                order by n""";
        try (FlightSqlClient client = flight()) {
            FlightInfo info = client.execute(query, bearer());
            assertThat(storedBytes()).isLessThan(info.getBytes() / 2);
            long n = 0;
            for (FlightEndpoint endpoint : info.getEndpoints()) {
                try (FlightStream stream = client.getStream(endpoint.getTicket(), bearer())) {
                    assertThat(stream.getSchema())
                            .isEqualTo(info.getSchemaOptional().orElseThrow());
                    for (VectorSchemaRoot batch = stream.getRoot(); stream.next(); ) {
                        for (int row = 0; row < batch.getRowCount(); row++, n++) {
                            long v = ((1L << (n / 4800)) - n % 2) * (n % 4 < 2 ? 1 : -1);
                            List<Object> expected = Arrays.asList(
                                    n,
                                    v,
                                    BigDecimal.valueOf(v),
                                    n % 50 == 0 ? v : null,
                                    (int) (n % 100),
                                    (int) (n % 300 - 150),
                                    n < 250_000
                                            ? BigDecimal.valueOf(n)
                                            : new BigDecimal("12345678901234567890123456789"),
                                    n % 3 * 1_000_000);
                            Assertions.assertEquals(expected, values(batch, row));
                        }
                    }
                }
            }
            assertThat(n).isEqualTo(300_000);
            await(() -> server.bufferedBytes() == 0);
        }
    }

    private static List<Object> values(VectorSchemaRoot batch, int row) {
        return batch.getFieldVectors().stream()
                .map(column -> column.getObject(row))
                .toList();
    }

    @Test
    void failsAFetchOfAFileThatEndsBetweenTwoBatches() throws Exception {
        start();
        try (FlightSqlClient client = flight()) {
            FlightInfo info = client.execute(LARGE, bearer());
            try (FileChannel file =
                    FileChannel.open(storedFiles().get(0), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                ReadChannel messages = new ReadChannel(file.position(8));
                MessageSerializer.deserializeSchema(messages);
                MessageSerializer.deserializeMessageBatch(messages, allocator).close();
                file.truncate(file.position());
            }
            assertThatThrownBy(() -> countRows(client, info)).hasMessageContaining("cut short");
        }
    }

    private long countRows(FlightSqlClient client, FlightInfo result) throws Exception {
        long rows = 0;
        for (FlightEndpoint endpoint : result.getEndpoints()) {
            try (FlightStream stream = client.getStream(endpoint.getTicket(), bearer())) {
                while (stream.next()) {
                    rows += stream.getRoot().getRowCount();
                }
            }
        }
        return rows;
    }

    @Test
    void storesMostlyNullColumnsSmallAndSendsThemWhole() throws Exception {
        start();
        try (FlightSqlClient client = flight()) {
            FlightInfo info = client.execute(
                    "select if(n % 50 = 0, n, null), if(n % 50 = 0, string(n), null), int(n) from numbers", bearer());
            assertThat(storedBytes()).isLessThan(7L * MANY);
            assertThat(info.getBytes()).isBetween(16L * MANY, 17L * MANY);
            long rows = 0;
            for (FlightEndpoint endpoint : info.getEndpoints()) {
                try (FlightStream stream = client.getStream(endpoint.getTicket(), bearer())) {
                    for (VectorSchemaRoot batch = stream.getRoot(); stream.next(); rows += batch.getRowCount()) {
                        List<FieldVector> columns = batch.getFieldVectors();
                        assertThat(IntStream.range(0, batch.getRowCount()).filter(row -> {
                                    int n = (int) columns.get(2).getObject(row);
                                    String expected = n % 50 == 0 ? n + " " + n : "null null";
                                    return !expected.equals(columns.get(0).getObject(row) + " "
                                            + columns.get(1).getObject(row));
                                }))
                                .isEmpty();
                    }
                }
            }
            assertThat(rows).isEqualTo(MANY);
            await(() -> server.bufferedBytes() == 0);
        }
    }

    @Test
    void refusesATicketWithAnyByteAltered() throws Exception {
        start();
        try (FlightSqlClient client = flight()) {
            FlightEndpoint endpoint =
                    client.execute(LARGE, bearer()).getEndpoints().get(0);
            byte[] ticket = endpoint.getTicket().getBytes();
            for (int at = new String(ticket, StandardCharsets.ISO_8859_1).indexOf("result-");
                    at < ticket.length;
                    at++) {
                byte[] altered = ticket.clone();
                altered[at] ^= 1;
                assertRefused(
                        FlightStatusCode.UNAUTHORIZED, () -> fetch(client, new FlightEndpoint(new Ticket(altered))));
            }
            assertThat(fetch(client, endpoint)).isNotEmpty();
        }
    }

    @Test
    void servesAResultAfterARestart() throws Exception {
        start();
        FlightInfo info;
        try (FlightSqlClient client = flight()) {
            info = client.execute(LARGE, bearer());
        }
        stop();
        start();
        try (FlightSqlClient client = flight()) {
            long rows = 0;
            for (FlightEndpoint endpoint : info.getEndpoints()) {
                rows += fetch(client, endpoint).length;
            }
            assertThat(rows).isEqualTo(100_000);
        }
    }

    @Test
    void removesWhatExpiredWhileItWasDownAndNothingElse() throws Exception {
        retention = Duration.ofSeconds(1);
        start();
        FlightEndpoint endpoint;
        try (FlightSqlClient client = flight()) {
            endpoint = client.execute(LARGE, bearer()).getEndpoints().get(0);
        }
        stop();
        Files.createDirectory(folder.resolve("results/result-1-mine"));
        Thread.sleep(retention.toMillis());
        retention = Duration.ofHours(1);
        start();
        try (FlightSqlClient client = flight()) {
            assertRefused(FlightStatusCode.NOT_FOUND, () -> fetch(client, endpoint));
        }
        await(() -> results().equals(List.of("result-1-mine")));
    }

    @Test
    void refusesPastItsQueueAndKillsAQueryPastItsDeadline() throws Exception {
        maxQueries = 1;
        maxQueued = 0;
        start();
        try (FlightSqlClient client = flight()) {
            client.execute("select 1", bearer());
            CompletableFuture<Throwable> slow = CompletableFuture.supplyAsync(() ->
                    catchThrowable(() -> client.execute(ENDLESS, bearer(), CallOptions.timeout(3, TimeUnit.SECONDS))));
            await(() -> !results().isEmpty());
            assertRefused(FlightStatusCode.RESOURCE_EXHAUSTED, () -> client.execute("select 1", bearer()));
            assertThat(slow.get()).isInstanceOf(FlightRuntimeException.class);
            await(() -> results().isEmpty());
            assertThat(client.execute("select 1", bearer()).getRecords()).isOne();
        }
    }

    @Test
    void cancelsARunningQueryByItsInfo() throws Exception {
        patience = Duration.ZERO;
        start();
        try (FlightSqlClient client = flight()) {
            FlightInfo info = client.execute(ENDLESS, bearer());
            await(() -> !results().isEmpty());
            client.cancelFlightInfo(new CancelFlightInfoRequest(info), bearer());
            await(() -> results().isEmpty());
            assertRefused(
                    FlightStatusCode.NOT_FOUND,
                    () -> fetch(client, info.getEndpoints().get(0)));
        }
    }

    @Test
    void cancelsAPromisedQueryThatHasFailed() throws Exception {
        patience = Duration.ZERO;
        start();
        try (FlightSqlClient client = flight()) {
            FlightInfo info = client.execute("select cast(text as bigint) from numbers", bearer());
            assertRefused(
                    FlightStatusCode.INVALID_ARGUMENT,
                    () -> fetch(client, info.getEndpoints().get(0)));

            assertThat(client.cancelFlightInfo(new CancelFlightInfoRequest(info), bearer())
                            .getStatus())
                    .isEqualTo(CancelStatus.CANCELLED);
            assertRefused(FlightStatusCode.INVALID_ARGUMENT, () -> client.execute("select nothing", bearer()));
        }
    }

    @Test
    void promisesAPreparedQueryThatWaitsForItsTurn() throws Exception {
        patience = Duration.ZERO;
        maxQueries = 1;
        start();
        try (FlightSqlClient client = flight()) {
            FlightSqlClient.PreparedStatement statement =
                    client.prepare("select n from numbers where n < 3 order by n", bearer());
            FlightInfo blocker = client.execute(ENDLESS, bearer());

            FlightInfo info = statement.execute(bearer());

            assertThat(info.getOrdered()).isTrue();
            client.cancelFlightInfo(new CancelFlightInfoRequest(blocker), bearer());
            assertThat(fetch(client, info.getEndpoints().get(0))).containsExactly(0, 1, 2);
            assertThat(fetch(client, info.getEndpoints().get(1))).isEmpty();
        }
    }

    /** gRPC sends from a batch's own buffers, so one that was freed too soon would arrive as another fetch's rows. */
    @Test
    void keepsWhatStalledFetchesHaveYetToSendWholeAndSmall() throws Exception {
        start();
        try (FlightSqlClient client = flight()) {
            FlightInfo info = client.execute("select n, cast(n as string) as digits, text from numbers", bearer());
            Ticket ticket = info.getEndpoints().get(0).getTicket();
            try (FlightSqlClient other = flight();
                    FlightStream stalled = other.getStream(ticket, bearer());
                    FlightStream dropped = other.getStream(ticket, bearer())) {
                assertThat(dropped.next()).isTrue();
                for (FlightEndpoint endpoint : info.getEndpoints()) {
                    fetch(client, endpoint);
                }
                assertThat(server.bufferedBytes()).isLessThan(10 << 20);
                dropped.cancel("gone", null);

                long rows = 0;
                while (stalled.next()) {
                    VectorSchemaRoot batch = stalled.getRoot();
                    assertThat(IntStream.range(0, batch.getRowCount())
                                    .filter(row -> !batch.getVector(0)
                                            .getObject(row)
                                            .toString()
                                            .equals(batch.getVector(1)
                                                    .getObject(row)
                                                    .toString())))
                            .isEmpty();
                    rows += batch.getRowCount();
                }
                assertThat(rows).isGreaterThan(100_000);
            }
            await(() -> server.bufferedBytes() == 0);
        }
    }

    @Test
    void warnsOfASlowFetch() {
        assertThat(Fetch.describe("Sent", 1000, 1_900_000, 2)).startsWith("Warning: Sent 1,000 rows, 1.9 MB");
        assertThat(Fetch.describe("Sent", 1000, 4_000_000, 2)).isEqualTo("Sent 1,000 rows, 4.0 MB at 2.0 MB/s.");
        assertThat(Fetch.describe("Sent", 1, 8, 0.01)).doesNotContain("Warning");
    }

    private static void assertRefused(FlightStatusCode code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        FlightRuntimeException.class,
                        e -> assertThat(e.status().code()).isEqualTo(code));
    }
}
