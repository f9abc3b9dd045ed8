package io.millrace.formats.csv;

import static io.millrace.formats.text.TextFixture.options;
import static io.millrace.formats.text.TextFixture.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.formats.ReadLog;
import io.millrace.formats.Table;
import io.millrace.formats.text.LineTable;
import io.millrace.formats.text.TextFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Public data sets, which lie beside the repository. */
class SharedTextTest {
    private static final Path DATA =
            Path.of("../../shared/data").toAbsolutePath().normalize();

    @BeforeEach
    void needsTheData() {
        assumeTrue(Files.isDirectory(DATA), DATA + " is absent");
    }

    private static List<List<Object>> read(String file, String... options) throws IOException {
        return new Driver(options(options)).read(List.of(status(DATA.resolve(file))), 100_000);
    }

    private static Map<Object, Long> counts(Stream<?> values) {
        return values.collect(Collectors.groupingBy(value -> value, Collectors.counting()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "simple",
                "simple_crlf",
                "comma_in_quotes",
                "empty",
                "empty_crlf",
                "escaped_quotes",
                "json",
                "newlines",
                "newlines_crlf",
                "quotes_and_newlines",
                "utf8",
                "location_coordinates"
            })
    void readsCsvSpectrum(String name) throws IOException, SQLException {
        Driver driver = new Driver(options());
        List<List<Object>> rows = driver.read(List.of(status(DATA.resolve("csv/csvs/" + name + ".csv"))), 7);
        List<String> names = driver.table.schema().names();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement query = duck.prepareStatement("select * from read_json(?)")) {
            query.setString(1, DATA.resolve("csv/json/" + name + ".json").toString());
            try (ResultSet expected = query.executeQuery()) {
                for (List<Object> row : rows) {
                    assertThat(expected.next()).isTrue();
                    assertThat(names).hasSize(expected.getMetaData().getColumnCount());
                    // The expected phone number of this file is not the one in it.
                    for (int column = name.equals("location_coordinates") ? 1 : 0; column < names.size(); column++) {
                        assertThat(row.get(column)).hasToString(expected.getString(names.get(column)));
                    }
                }
                assertThat(expected.next()).isFalse();
            }
        }
    }

    @Test
    void readsOpenFlightsWithoutOptions() throws IOException {
        List<List<Object>> routes = read("real/openflights/routes.dat");
        Map<Object, Object> countries = read("real/openflights/airports.dat").stream()
                .collect(Collectors.toMap(row -> row.get(0), row -> row.get(3)));
        Set<Object> airlines = read("real/openflights/airlines.dat").stream()
                .map(row -> row.get(0))
                .collect(Collectors.toSet());
        assertThat(List.of(routes.size(), countries.size(), airlines.size())).containsExactly(67_663, 7698, 6162);
        assertThat(counts(routes.stream().map(row -> row.get(0)))).hasSize(568).containsEntry("FR", 2484L);
        assertThat(routes.stream().filter(row -> row.get(3) == null).count()).isEqualTo(220);
        assertThat(routes.stream().filter(row -> airlines.contains(row.get(1))).count())
                .isEqualTo(67_184);
        List<Object> joined = routes.stream()
                .map(row -> countries.get(row.get(3)))
                .filter(Objects::nonNull)
                .toList();
        assertThat(joined.size()).isEqualTo(67_180);
        assertThat(counts(joined.stream()))
                .containsEntry("United States", 13_100L)
                .containsEntry("China", 8212L);
    }

    @Test
    void readsPlanes() throws IOException {
        List<List<Object>> planes = read("real/nycflights13/planes.csv");
        assertThat(planes).hasSize(3322).allMatch(row -> row.get(7) == null || row.get(7) instanceof Long);
        assertThat(counts(planes.stream().map(row -> row.get(3)))).hasSize(35).containsEntry("BOEING", 1630L);
    }

    @Test
    void readsMobyDick() throws IOException {
        Table book = LineTable.openPlain(
                TextFixture.CONF, "book", List.of(status(DATA.resolve("real/moby-dick/moby-dick.txt"))), options());
        List<List<Object>> lines = TextFixture.rows(book, 65_536, ReadLog.STRICT);
        Stream<String> words = lines.stream()
                .flatMap(row -> Pattern.compile("[a-z]+")
                        .matcher(row.get(0).toString().toLowerCase(Locale.ROOT))
                        .results())
                .map(word -> word.group());
        assertThat(lines.size()).isEqualTo(21_696);
        assertThat(counts(words)).hasSize(16_946).containsEntry("the", 14_431L).containsEntry("whale", 1226L);
    }
}
