package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.history.History;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Calendar;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Through Apache's JDBC driver. */
class JdbcTest extends ServerFixture {
    private final Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"));

    @Test
    void returnsEveryType() throws Exception {
        try (Connection connection = connect("");
                ResultSet row =
                        connection.createStatement().executeQuery("select *, null as nothing from types order by id")) {
            assertThat(row.next()).isTrue();
            assertThat(row.getObject("flag")).isEqualTo(true);
            assertThat(row.getObject("tiny")).isEqualTo((byte) -8);
            assertThat(row.getObject("small")).isEqualTo((short) -16);
            assertThat(row.getObject("medium")).isEqualTo(-32);
            assertThat(row.getObject("big")).isEqualTo(9007199254740993L);
            assertThat(row.getObject("single")).isEqualTo(1.5f);
            assertThat(row.getObject("wide")).isEqualTo(1e300);
            assertThat(row.getBigDecimal("money")).isEqualTo("12.34");
            assertThat(row.getBigDecimal("exact")).isEqualTo("12345678901234567890123456789.123456789");
            assertThat(row.getObject("words")).isEqualTo("grüße 🙂");
            assertThat(row.getBytes("bytes")).containsExactly(0, -1);
            assertThat(row.getDate("landed").toLocalDate()).isEqualTo("1969-07-20");
            assertThat(row.getTimestamp("instant", utc).toInstant()).isEqualTo("2024-02-29T23:59:58.123456Z");
            assertThat(row.getTimestamp("clock", utc).toInstant()).isEqualTo("2024-02-29T01:02:03.000004Z");
            assertThat((Object[]) row.getArray("items").getArray()).containsExactly(1, null, 3);
            assertThat(row.getObject("pairs")).hasToString("{\"a\":1}");
            assertThat(row.getObject("parts")).hasToString("{\"x\":1,\"y\":\"z\"}");
            assertThat(row.getString("nothing")).isNull();

            assertThat(row.next()).isTrue();
            for (int column = 2; column <= row.getMetaData().getColumnCount(); column++) {
                assertThat(row.getString(column)).isNull();
            }
            assertThat(row.next()).isFalse();
            assertThat(query(connection, "select id from people where id < 0")).isEmpty();
        }
        assertThat(results()).isEmpty();
    }

    @Test
    void startsAgainAfterAWrongGuessAtAType() throws Exception {
        Stream<String> codes = IntStream.range(0, MANY).mapToObj(n -> n + "," + (n == 654_321 ? "odd" : n));
        Files.write(
                folder.resolve("late.csv"),
                Stream.concat(Stream.of("id,code"), codes).toList());
        catalog = Files.writeString(folder.resolve("own.yaml"), "tables: {late: late.csv}");
        try (Connection connection = connect("")) {
            assertThat(connection
                            .prepareStatement("select code from late")
                            .getMetaData()
                            .getColumnType(1))
                    .as("the guess")
                    .isNotEqualTo(Types.VARCHAR);

            assertThat(query(connection, "select code from late where id in (1, 654321) order by id"))
                    .containsExactly("1", "odd");
        }
    }

    @Test
    void refusesToWriteResultsIntoATableThatItReads() throws Exception {
        Path table = Files.createDirectories(folder.resolve("results"));
        Files.copy(data.resolve("people.parquet"), table.resolve("people.parquet"));
        catalog = Files.writeString(folder.resolve("own.yaml"), "tables: {people: results}");
        try (Connection connection = connect("")) {
            assertThatThrownBy(() -> query(connection, "select id from people")).hasMessageContaining("UNSAFE_OUTPUT");
        }
    }

    @Test
    void readsAFooterOnceButSeesItsFileOverwrittenAtTheSameLengthAndTime() throws Exception {
        Path file = folder.resolve("changing.parquet");
        catalog = Files.writeString(folder.resolve("own.yaml"), "tables: {changing: changing.parquet}");
        Set<Long> lengths = new HashSet<>();
        try (Connection connection = connect("");
                Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            for (int id = 1; id <= 2; id++) {
                Path version = folder.resolve(id + ".parquet");
                sql.execute("copy (select " + id + " as id) to '" + version + "'");
                Files.setLastModifiedTime(Files.write(file, Files.readAllBytes(version)), FileTime.fromMillis(1000));
                lengths.add(Files.size(file));
                // The earlier footer's statistics would rule this row out.
                assertThat(query(connection, "select id from changing where id = " + id))
                        .containsExactly(Integer.toString(id));

                long before = localBytesRead();
                connection.prepareStatement("select id from changing").close();
                assertThat(localBytesRead() - before).isPositive().isLessThan(Files.size(file));
            }
        }
        assertThat(lengths).hasSize(1);
    }

    @SuppressWarnings("deprecation") // The global statistics show only the first class of each scheme.
    private static long localBytesRead() {
        return FileSystem.getAllStatistics().stream()
                .mapToLong(FileSystem.Statistics::getBytesRead)
                .sum();
    }

    @Test
    void bindsParametersAsValues() throws Exception {
        try (Connection connection = connect("");
                PreparedStatement byName =
                        connection.prepareStatement("select id from people where name = ? or id = ?");
                PreparedStatement typed = connection.prepareStatement(
                        "select id from types where flag = ? and money = ? and landed = ? and instant > ? and bytes = ? and wide = ? and big = ? and clock < ?")) {
            assertThat(byName.getParameterMetaData().getParameterCount()).isEqualTo(2);
            assertThat(byName.getMetaData().getColumnName(1)).isEqualTo("id");
            byName.setString(1, "O'Neil");
            byName.setNull(2, java.sql.Types.INTEGER);
            assertThat(lines(byName.executeQuery())).containsExactly("2");
            byName.setString(1, "x' or '1' = '1");
            byName.setInt(2, 1);
            assertThat(lines(byName.executeQuery())).containsExactly("1");

            typed.setBoolean(1, true);
            typed.setBigDecimal(2, new BigDecimal("12.34"));
            typed.setDate(
                    3, new java.sql.Date(Instant.parse("1969-07-20T00:00:00Z").toEpochMilli()), utc);
            typed.setTimestamp(4, Timestamp.from(Instant.parse("2024-02-29T23:59:58.123Z")), utc);
            typed.setBytes(5, new byte[] {0, -1});
            typed.setDouble(6, 1e300);
            typed.setLong(7, 9007199254740993L);
            typed.setTimestamp(8, Timestamp.from(Instant.parse("2024-02-29T01:02:03.001Z")), utc);
            assertThat(lines(typed.executeQuery())).containsExactly("1");
        }
    }

    @Test
    void bindsATimestamp() throws Exception {
        try (Connection connection = connect("");
                PreparedStatement before = connection.prepareStatement("select id from types where instant > ?")) {
            before.setTimestamp(1, Timestamp.from(Instant.parse("2024-02-29T23:59:58Z")), utc);
            assertThat(lines(before.executeQuery())).containsExactly("1");
            before.setTimestamp(1, Timestamp.from(Instant.parse("2024-02-29T23:59:59Z")), utc);
            assertThat(lines(before.executeQuery())).isEmpty();
        }
    }

    @Test
    void describesItselfAndItsTables() throws Exception {
        try (Connection connection = connect("")) {
            DatabaseMetaData about = connection.getMetaData();
            assertThat(about.getDatabaseProductName()).isEqualTo("Millrace");
            assertThat(about.isReadOnly()).isTrue();
            assertThat(lines(about.getSchemas(), "TABLE_SCHEM")).containsExactly("default", "shop");
            assertThat(lines(about.getTables(null, null, "PEO_l%", null), "TABLE_SCHEM", "TABLE_NAME"))
                    .containsExactly("default|people", "shop|people");
            assertThat(lines(about.getTables(null, null, "peo\\_le", null))).isEmpty();
            assertThat(lines(about.getTables(null, null, null, new String[] {"VIEW"})))
                    .isEmpty();
            assertThat(lines(about.getColumns(null, "default", "people", null), "COLUMN_NAME", "TYPE_NAME"))
                    .containsExactly("id|INTEGER", "name|VARCHAR", "born|DATE", "fee|DECIMAL");
            assertThat(lines(about.getColumns(null, "shop", null, null), "TABLE_NAME", "COLUMN_NAME"))
                    .containsExactly("people|id");
            assertThat(log).anyMatch(line -> line.contains("shop.lost"));
            assertThat(lines(about.getPrimaryKeys(null, null, "people"))).isEmpty();
            assertThat(lines(about.getImportedKeys(null, null, "people"))).isEmpty();
            for (Method question : DatabaseMetaData.class.getMethods()) {
                if (question.getParameterCount() == 0) {
                    Object answer = question.invoke(about);
                    if (answer instanceof ResultSet rows) {
                        lines(rows);
                    }
                }
            }
        }
    }

    @Test
    void takesSchemaAndTagsFromTheConnection() throws Exception {
        try (Connection connection = connect("&schema=shop&tag.team=Finance")) {
            assertThat(query(connection, "select \"id\" from people")).containsExactly("42");
            assertThat(query(connection, "select count(*) from \"default\".people"))
                    .containsExactly("2");
        }
        History history = History.open(conf, log::add);
        assertThat(history.list())
                .hasSize(2)
                .allSatisfy(run -> assertThat(run.tags()).contains("team=Finance"));
    }

    @Test
    void saysWhatIsWrong() throws Exception {
        patience = Duration.ZERO;
        try (Connection connection = connect("")) {
            assertThatThrownBy(() -> query(connection, "select nam from people"))
                    .hasMessageContainingAll("UNKNOWN_COLUMN", "name");
            assertThatThrownBy(() -> query(connection, "select from")).hasMessageContaining("SYNTAX_ERROR");
            assertThatThrownBy(() -> query(connection, "select 1 / (id - 1) from people"))
                    .hasMessageContaining("DIVIDE_BY_ZERO");
            assertThatThrownBy(() -> query(connection, "select '" + "x".repeat(Query.MAX_BYTES) + "'"))
                    .hasMessageContaining("longer than");
            assertThat(query(connection, "select 1")).containsExactly("1");
        }
        assertThat(results()).isEmpty();
    }

    @Test
    void reachesNothingButTheCatalogAndWritesNothing() throws Exception {
        String file = data.resolve("people.parquet").toString();
        try (Connection connection = connect("")) {
            for (String text : List.of(
                    "select * from \"" + file + "\"",
                    "select * from `" + file + "`",
                    "select * from '" + file + "'",
                    "select * from parquet.`" + file + "`",
                    "select * from history",
                    "select * from `millrace:history`",
                    "delete from people",
                    "insert into people select * from people",
                    "create table copy as select * from people",
                    "select 1; drop table people")) {
                assertThatThrownBy(() -> connection.createStatement().execute(text), text)
                        .hasMessageFindingMatch("UNKNOWN_TABLE|SYNTAX_ERROR|UNSUPPORTED|INVALID_OPTION");
            }
            assertThatThrownBy(() -> connection.createStatement().executeUpdate("delete from people"))
                    .isInstanceOf(SQLException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1000})
    void keepsTheOrderOfALargeResult(int patienceSeconds) throws Exception {
        patience = Duration.ofSeconds(patienceSeconds);
        try (Connection connection = connect("");
                ResultSet rows = connection
                        .createStatement()
                        .executeQuery("select n, text, text as again from numbers order by n desc")) {
            long expected = MANY;
            while (rows.next() && rows.getLong(1) == expected - 1) {
                expected--;
            }
            assertThat(expected).isZero();
        }
        await(() -> log.stream().filter(line -> line.contains("Sent")).count() > 2);
    }

    @Test
    void cancelsARunningQuery() throws Exception {
        maxQueries = 1;
        patience = Duration.ZERO;
        try (Connection connection = connect("")) {
            PreparedStatement statement = connection.prepareStatement(ENDLESS);
            CompletableFuture<Throwable> failure =
                    CompletableFuture.supplyAsync(() -> catchThrowable(() -> lines(statement.executeQuery())));
            await(() -> !results().isEmpty());
            // The driver loses a cancellation that comes while it is still opening its streams.
            await(() -> isUnderWay("getNextEndpointStream") && isUnderWay("getStreamStatement"));
            statement.cancel();
            failure.get();
            assertThat(query(connection, "select 1")).containsExactly("1");
            await(() -> results().isEmpty());
        }
    }

    private static boolean isUnderWay(String method) {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getMethodName().equals(method));
    }

    @Test
    void stopsAFetchThatIsCancelled() throws Exception {
        try (Connection connection = connect("");
                Statement statement = connection.createStatement()) {
            assertThat(statement
                            .executeQuery("select n, text, text as again from numbers")
                            .next())
                    .isTrue();
            statement.cancel();
            await(() -> log.stream().anyMatch(line -> line.contains("A client left")) && server.bufferedBytes() == 0);
        }
    }
}
