package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.cli.console.Console;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CliTest extends CliFixture {
    @Test
    void joinsAndAggregatesToCsvWithAReport() throws IOException {
        succeed(
                "join",
                ORDERS,
                CUSTOMERS,
                "--on",
                "customer_id",
                "--right-where",
                "region in ('online', 'east')",
                "--by",
                "region",
                "--agg",
                "count(*) as orders",
                "--agg",
                "sum(amount) as revenue",
                "--having",
                "count(*) > 1000",
                "--tag",
                "day=a \"b\"",
                "--report",
                report);

        assertThat(out.toString(UTF_8)).isEqualTo("region,orders,revenue\nonline,16000,1664217.50\n");
        assertThat(err.toString(UTF_8)).contains("Returned 1 row in ");
        JsonNode record = report();
        assertThat(record.get("format_version").asInt()).isEqualTo(1);
        assertThat(record.get("status").asText()).isEqualTo("succeeded");
        assertThat(record.at("/tags/day").asText()).isEqualTo("a \"b\"");
        assertThat(record.get("rows_written").asLong()).isEqualTo(1);
        assertThat(record.at("/decisions/0").fieldNames()).toIterable().containsExactly("setting", "value", "reason");
        assertThat(record.findValuesAsText("type")).contains("map", "reduce");
        assertThat(record.findValues("MAP_OUTPUT_RECORDS")).isNotEmpty().allMatch(JsonNode::isIntegralNumber);
    }

    @Test
    void explainsWithoutWritingAnything() {
        succeed("join", ORDERS, CUSTOMERS, "--on", "customer_id", "-o", output, "--report", report, "--explain");
        assertThat(out.toString(UTF_8)).containsIgnoringCase("broadcast");
        assertThat(folder).isEmptyDirectory();
        assertThat(Path.of(report)).doesNotExist();
    }

    @Test
    void takesGenericOptionsOnEitherSideAndTheLaterWins() throws IOException {
        Path site = Files.writeString(
                folder.resolve("site.xml"),
                "<configuration><property><name>fs.defaultFS</name><value>file:///</value></property></configuration>");
        succeed(
                "-D",
                "io.file.buffer.size=1111",
                "-conf",
                site.toString(),
                "-Dmapreduce.local.map.tasks.maximum=1",
                "aggregate",
                ORDERS,
                "-Dio.file.buffer.size=2222",
                "-fs",
                "file:///",
                "--agg",
                "count(*)",
                "--reducers=1",
                "--report",
                report);
        assertThat(report().get("decisions").toString())
                .contains("io.file.buffer.size\",\"value\":\"2222", "map.tasks.maximum\",\"value\":\"1\"");
    }

    @Test
    void leavesTheUsersTextAlone() {
        succeed("aggregate", ORDERS, "--where", "-order_id = -3", "--agg", "max('@x ${sys:user.name} %n -Dk=v') as t");
        assertThat(out.toString(UTF_8)).isEqualTo("t\n@x ${sys:user.name} %n -Dk=v\n");
    }

    @Test
    void printsEveryTypeAndTellsNullFromEmpty() throws SQLException {
        succeed("aggregate", oddValues(), "--by", "text, bytes, day, flag, real", "--agg", "count(*) as `a,b`");
        assertThat(out.toString(UTF_8))
                .startsWith("text,bytes,day,flag,real,\"a,b\"\n")
                .contains(
                        "\n,,,,,1\n",
                        "\n\"\",\"\",2024-02-29,false,0.5,1\n",
                        "\n\"é \"\"q\"\",\n\033[2J\",00FF,1970-01-01,true,1.0E10,1\n");
    }

    @Test
    void showsATerminalATableWithoutControlCharacters() throws SQLException {
        stdoutKind = Console.Kind.TERMINAL;
        succeed(
                "aggregate",
                oddValues(),
                "--where",
                "flag",
                "--by",
                "text",
                "--agg",
                "count(*) as amount, max(bytes) as b");
        assertThat(out.toString(UTF_8)).isEqualTo("""
                text               amount  b
                -----------------  ------  ----
                é "q",\\n\\u001b[2J       1  00FF
                (1 row)
                """);
    }

    @Test
    void showsATerminalOnlyTheFirstRows() {
        stdoutKind = Console.Kind.TERMINAL;
        succeed("join", ORDERS, CUSTOMERS, "--on", "customer_id", "--type", "left");
        assertThat(out.toString(UTF_8)).hasLineCount(43).contains("(first 40 of 20,000 rows;");
    }

    @Test
    void printsAllRowsToAnythingElse() {
        succeed(
                "join",
                ORDERS,
                CUSTOMERS,
                "--on",
                "customer_id",
                "--type",
                "LEFT",
                "--select",
                "order_id, 'a,' || status as s");
        assertThat(out.toString(UTF_8).lines().skip(1))
                .hasSize(20_000)
                .allMatch(line -> line.matches("\\d+,\"a,(paid|open|returned)\""));
    }

    @Test
    void aClosedPipeIsNoErrorButAFailingFileIs() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (Pipe.SinkChannel sink = pipe.sink()) {
            stdout = sink;
            succeed("join", ORDERS, CUSTOMERS, "--on", "customer_id");
            succeed("join", ORDERS, CUSTOMERS, "--on", "customer_id", "--report", report);
            assertThat(err.toString(UTF_8)).doesNotContain("ERROR", "Returned");
            assertThat(report().get("status").asText()).isEqualTo("succeeded");

            succeed("sql", "select 1; select 1 / 0");
            assertFails(3, "DIVIDE_BY_ZERO", "zero", "sql", "select 1; select 1 / 0", "--report", report);

            stdoutKind = Console.Kind.FILE;
            assertFails(1, "IO_ERROR", "stdout", "aggregate", ORDERS, "--agg", "count(*)");
        }
    }

    @Test
    void aMissingPathReplacesAnEarlierReport() throws IOException {
        Files.writeString(Path.of(report), "{\"status\": \"succeeded\"}");
        assertFails(
                2,
                "PATH_NOT_FOUND",
                "nowhere",
                "aggregate",
                "nowhere",
                "--agg",
                "count(*)",
                "-o",
                output,
                "--report",
                report);
        assertThat(report().get("status").asText()).isEqualTo("failed");
        assertThat(report().get("error").asText()).startsWith("PATH_NOT_FOUND");
    }

    @Test
    void anUnknownColumn() {
        assertFails(2, "UNKNOWN_COLUMN", "custmer_id", "join", ORDERS, CUSTOMERS, "--on", "custmer_id", "-o", output);
    }

    @Test
    void aTypeMismatch() {
        assertFails(
                2,
                "TYPE_MISMATCH",
                "date",
                "join",
                ORDERS,
                CUSTOMERS,
                "--on",
                "l.placed = r.customer_id",
                "-o",
                output);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCorruptFile(boolean cutShort) throws IOException {
        byte[] bytes = Files.readAllBytes(Path.of(ORDERS));
        if (cutShort) {
            bytes = Arrays.copyOf(bytes, bytes.length / 2);
        } else {
            Arrays.fill(bytes, 4, 200, (byte) 0xFF);
        }
        Path broken = Files.write(folder.resolve("broken.parquet"), bytes);
        assertFails(
                3,
                "CORRUPT_FILE",
                "broken.parquet",
                "aggregate",
                broken.toString(),
                "--agg",
                "sum(order_id)",
                "-o",
                output);
    }

    @Test
    void anExistingOutputIsKeptUnlessTheModeSaysOtherwise() {
        succeed("aggregate", ORDERS, "--agg", "count(*) as n", "-o", output);
        assertFails(2, "OUTPUT_EXISTS", "--mode", "aggregate", CUSTOMERS, "--agg", "count(*) as n", "-o", output);
        succeed("aggregate", CUSTOMERS, "--agg", "count(*) as n", "-o", output, "--mode", "append");
        succeed("aggregate", output, "--agg", "sum(n) as total");
        assertThat(out.toString(UTF_8)).isEqualTo("total\n21000\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-o OUT --format orc    | INVALID_OPTION | not one of: parquet",
                "-o OUT --codec brotli  | INVALID_OPTION | none, snappy",
                "--max-bad-records some | INVALID_OPTION | 0.1%",
                "--output=              | INVALID_OPTION | not a Hadoop path",
                "-o --verbose           | INVALID_OPTION | found the option --verbose",
                "--mode overwrite       | INVALID_OPTION | Name one with -o",
                "--reducers 0           | INVALID_OPTION | whole number",
                "--split-size lots      | INVALID_OPTION | 64k",
                "--reducer 2            | INVALID_OPTION | --reducers",
                "--tag monday           | INVALID_OPTION | KEY=VALUE",
                "-D monday              | INVALID_OPTION | KEY=VALUE",
                "-conf OUT.xml          | PATH_NOT_FOUND | out.xml",
                "-libjars OUT.jar       | INVALID_OPTION | out.jar",
                "-o OUT --report OUT/r  | INVALID_OPTION | cannot be created",
                "-o OUT --report .      | INVALID_OPTION | is a folder"
            })
    void wrongUsage(String options, String code, String mention) {
        List<String> args = new ArrayList<>(List.of("aggregate", ORDERS, "--agg", "count(*)"));
        Stream.of(options.split(" ")).forEach(word -> args.add(word.replace("OUT", output)));
        assertFails(2, code, mention, args.toArray(new String[0]));
    }

    @Test
    void everyTemplateRunsOverCsvThatConvertWrote() {
        String csv = output + ".csv";
        succeed("convert", ORDERS, "--partition-by", "status", "-o", csv, "--codec", "zstd");

        assertThat(printed("schema", csv)).contains("placed date,\n", "status string\n");
        assertThat(printed("sort", csv, "--by", "order_id desc", "--limit", "2", "--select", "order_id"))
                .isEqualTo("order_id\n20000\n19999\n");
        assertThat(printed("top", csv, "--by", "order_id", "--limit", "1", "--per", "status", "--select", "order_id")
                        .lines())
                .containsExactlyInAnyOrder("order_id", "1", "7", "23");
        assertThat(printed("dedup", csv, "--where", "status = 'open'", "--select", "status"))
                .isEqualTo("status\nopen\n");
        assertThat(printed("histogram", csv, "--by", "customer_id")).contains("16,000   80.00%");
        assertThat(printed("wordcount", "../examples/make-example.sql", "--where", "word = 'copy'"))
                .isEqualTo("word,count\ncopy,2\n");
    }

    private String printed(String... args) {
        out.reset();
        succeed(args);
        return out.toString(UTF_8);
    }

    @Test
    void aReportNeverReplacesAnInput() throws IOException {
        String input = Files.copy(Path.of(ORDERS), folder.resolve("in.parquet")).toString();
        assertFails(2, "INVALID_OPTION", "is an input", "aggregate", input, "--agg", "count(*)", "--report", input);
    }

    @Test
    void helpGoesToStdoutOnlyWhenAskedFor() {
        assertThat(run()).isEqualTo(2);
        assertThat(out.size()).isZero();
        assertThat(err.toString(UTF_8)).contains("aggregate", "join", "Examples:");
        succeed("join", "--help");
        assertThat(out.toString(UTF_8)).contains("--on KEYS", "--report", "-libjars", "Examples:");
    }

    @Test
    void theManualNamesEveryOption() throws IOException {
        succeed("help", "join");
        List<String> options = Pattern.compile("(?<= )--?[a-zA-Z][a-z-]*")
                .matcher(out.toString(UTF_8))
                .results()
                .map(option -> "`" + option.group())
                .toList();
        assertThat(Files.readString(Path.of("../docs/commands.md"))).contains(options);
    }

    private String oddValues() throws SQLException {
        Path file = folder.resolve("odd.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("""
                    copy (from (values
                        ('é "q",' || chr(10) || chr(27) || '[2J', unhex('00FF'), date '1970-01-01', true, 1e10),
                        ('', ''::blob, date '2024-02-29', false, 0.5),
                        (null, null, null, null, null)) t(text, bytes, "day", flag, "real")) to '%s'
                    """.formatted(file));
        }
        return file.toString();
    }
}
