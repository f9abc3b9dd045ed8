package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tuning.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.auth2.BearerCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A server of its own for each test, on a loopback port, over tables that DuckDB wrote. */
abstract class ServerFixture {
    static final int MANY = 1_000_000;

    /** It would take hours. */
    static final String ENDLESS =
            "select count(*) from numbers a join numbers b on a.n % 2 = b.n % 2 and a.n + b.n < 0";

    @TempDir
    static Path data;

    @TempDir
    Path folder;

    final List<String> log = new CopyOnWriteArrayList<>();
    final Configuration conf = new Configuration();
    final BufferAllocator allocator = new RootAllocator();
    Path catalog = data.resolve("catalog.yaml");
    String host = "127.0.0.1";
    ServerOptions.Tls tls;
    Duration retention = Duration.ofHours(1);
    Duration patience = Duration.ofHours(1);
    int maxQueries = 4;
    int maxQueued = 32;
    SqlServer server;

    @BeforeAll
    static void writeTables() throws Exception {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            Map<String, String> tables = Map.of(
                    "numbers",
                            "select (range * 7919) % " + MANY + " as n, md5(range::varchar) as text from range(" + MANY
                                    + ")",
                    "people",
                            "from (values (1, 'Ada', date '1815-12-10', 1.50), (2, 'O''Neil', null, 2.25)) t(id, name, born, fee)",
                    "sales", "select 42 as id",
                    "types", """
                    select 1 as id, true as flag, -8::tinyint as tiny, -16::smallint as small, -32 as medium,
                      9007199254740993 as big, 1.5::float as single, 1e300 as wide, 12.34::decimal(9, 2) as money,
                      12345678901234567890123456789.123456789::decimal(38, 9) as exact, 'grüße 🙂' as words,
                      '\\x00\\xFF'::blob as bytes, date '1969-07-20' as landed,
                      timestamptz '2024-02-29 23:59:58.123456+00' as instant, timestamp '2024-02-29 01:02:03.000004' as clock,
                      [1, null, 3] as items, map {'a': 1} as pairs, {'x': 1, 'y': 'z'} as parts
                    union all by name select 2 as id""");
            for (Map.Entry<String, String> table : tables.entrySet()) {
                sql.execute("copy (" + table.getValue() + ") to '" + data.resolve(table.getKey() + ".parquet") + "'");
            }
        }
        Files.writeString(data.resolve("catalog.yaml"), """
                tables:
                  numbers: numbers.parquet
                  people: people.parquet
                  types: types.parquet
                  shop.people: sales.parquet
                  shop.lost: lost.parquet
                """);
    }

    void start() throws IOException {
        conf.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        conf.set("millrace.history.dir", folder.resolve("history").toString());
        server = SqlServer.start(
                conf,
                new ServerOptions(
                        hadoopPath(catalog),
                        host,
                        0,
                        tls,
                        folder.resolve("token"),
                        hadoopPath(folder.resolve("results")),
                        retention,
                        patience,
                        maxQueries,
                        maxQueued,
                        Profile.AUTO),
                log::add);
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
            server = null;
        }
    }

    static org.apache.hadoop.fs.Path hadoopPath(Path path) {
        return new org.apache.hadoop.fs.Path(path.toUri());
    }

    String token() throws IOException {
        return Files.readString(folder.resolve("token")).strip();
    }

    String url() {
        return "jdbc:arrow-flight-sql://localhost:" + server.port() + "/?useEncryption=" + (tls != null);
    }

    Connection connect(String properties) throws Exception {
        if (server == null) {
            start();
        }
        return DriverManager.getConnection(url() + "&token=" + token() + properties);
    }

    FlightSqlClient flight() {
        return new FlightSqlClient(FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", server.port()))
                .build());
    }

    CallOption bearer() throws IOException {
        return new CredentialCallOption(new BearerCredentialWriter(token()));
    }

    /** The values of an endpoint's first column. */
    long[] fetch(FlightSqlClient client, FlightEndpoint endpoint) throws Exception {
        LongStream.Builder values = LongStream.builder();
        try (FlightStream stream = client.getStream(endpoint.getTicket(), bearer())) {
            while (stream.next()) {
                BigIntVector column = (BigIntVector) stream.getRoot().getVector(0);
                IntStream.range(0, column.getValueCount()).forEach(row -> values.add(column.get(row)));
            }
        }
        return values.build().toArray();
    }

    static List<String> query(Connection connection, String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return lines(statement.executeQuery(text));
        }
    }

    /** Each row's values, or those of the named columns, between bars. */
    static List<String> lines(ResultSet rows, String... columns) throws SQLException {
        try (rows) {
            List<String> lines = new ArrayList<>();
            while (rows.next()) {
                StringJoiner line = new StringJoiner("|");
                for (int i = 0;
                        i
                                < (columns.length > 0
                                        ? columns.length
                                        : rows.getMetaData().getColumnCount());
                        i++) {
                    line.add(columns.length > 0 ? rows.getString(columns[i]) : rows.getString(i + 1));
                }
                lines.add(line.toString());
            }
            return lines;
        }
    }

    /** The names in the folder of results. */
    List<String> results() {
        return List.of(
                Objects.requireNonNullElse(folder.resolve("results").toFile().list(), new String[0]));
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            assertThat(tries).as("waiting for a condition").isLessThan(6000);
            Thread.sleep(10);
        }
    }
}
