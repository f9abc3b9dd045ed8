package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.ResultSet;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Twenty clients at once for five minutes, some of which leave in the middle of a fetch. */
@Tag("full")
class SoakTest extends ServerFixture {
    private static final int CLIENTS = 20;
    private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("soak.seconds", 300));

    private record Use(long heapBytes, int threads, long openFiles) {}

    @Test
    void answersRightlyAndLeaksNothing() throws Exception {
        retention = Duration.ofSeconds(30);
        patience = Duration.ofSeconds(2);
        start();
        crowd(LENGTH.dividedBy(10));
        Use before = settled();
        long queries = crowd(LENGTH);
        Use after = settled();
        System.out.println(queries + " queries; before " + before + ", after " + after);
        assertThat(queries).isGreaterThan(5 * CLIENTS);
        assertThat(log).anyMatch(line -> line.contains("A client left")).noneMatch(line -> line.contains("failed"));
        assertThat(after.heapBytes()).isLessThan(before.heapBytes() + (24 << 20));
        assertThat(after.threads()).isLessThanOrEqualTo(before.threads() + 4);
        assertThat(after.openFiles()).isLessThanOrEqualTo(before.openFiles() + 4);
    }

    private long crowd(Duration length) throws Exception {
        Instant end = Instant.now().plus(length);
        ExecutorService pool = Executors.newFixedThreadPool(CLIENTS);
        long queries = 0;
        try {
            List<Callable<Long>> clients = IntStream.range(0, CLIENTS)
                    .<Callable<Long>>mapToObj(seed -> () -> client(new Random(seed), end))
                    .toList();
            for (Future<Long> client : pool.invokeAll(clients)) {
                queries += client.get();
            }
        } finally {
            pool.shutdown();
        }
        return queries;
    }

    private long client(Random random, Instant end) throws Exception {
        long queries = 0;
        for (; Instant.now().isBefore(end); queries++) {
            long limit = random.nextInt(1, 200_000);
            switch (random.nextInt(4)) {
                case 0 -> leaveEarly();
                case 1 -> readInOrder(limit);
                default -> {
                    try (Connection connection = connect("")) {
                        assertThat(query(connection, "select sum(n) from numbers where n < " + limit))
                                .containsExactly(Long.toString(limit * (limit - 1) / 2));
                    }
                }
            }
        }
        return queries;
    }

    private void readInOrder(long limit) throws Exception {
        try (Connection connection = connect("");
                ResultSet rows = connection
                        .createStatement()
                        .executeQuery("select * from numbers where n < " + limit + " order by n")) {
            long next = 0;
            while (rows.next() && rows.getLong(1) == next) {
                next++;
            }
            assertThat(next).isEqualTo(limit);
        }
    }

    private void leaveEarly() throws Exception {
        try (FlightSqlClient client = flight()) {
            FlightInfo info = client.execute("select * from numbers where n < 600000", bearer());
            try (FlightStream stream =
                    client.getStream(info.getEndpoints().get(0).getTicket(), bearer())) {
                assertThat(stream.next()).isTrue();
                stream.cancel("gone", null);
            }
        }
    }

    /** Waits out the results, and the minute after which gRPC's idle threads end. */
    private Use settled() throws InterruptedException {
        Thread.sleep(65_000);
        await(() -> results().isEmpty() && server.bufferedBytes() == 0);
        System.gc();
        return new Use(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                ManagementFactory.getThreadMXBean().getThreadCount(),
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                        .getOpenFileDescriptorCount());
    }
}
