package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.console.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What people try, and get wrong, before they have read the manual. */
class FirstUseTest extends CliFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            agregate ORDERS                       | INVALID_OPTION | Did you mean "aggregate"?
            head ORDERS                           | INVALID_OPTION | Did you mean "convert"?
            orders.csv                            | INVALID_OPTION | millrace has no command "orders.csv".
            history orders                        | INVALID_OPTION | millrace history has no command "orders".
            aggregate ORDERS --group-by status    | INVALID_OPTION | Did you mean "--by"?
            convert ORDERS --wehre=true           | INVALID_OPTION | Did you mean "--where"?
            top ORDERS --limit 3                  | INVALID_OPTION | as in 'score desc'
            sql select ORDERS                     | INVALID_OPTION | name an input with --table NAME=PATH
            sql select --table ORDERS             | INVALID_OPTION | for option '--table'
            convert ORDERS --format arrow         | INVALID_OPTION | --format describes an output folder
            convert ORDERS -o OUT.xlsx            | INVALID_OPTION | dialect=excel
            convert ORDERS -o OUT.orc             | INVALID_OPTION | a format that Millrace does not write
            convert ORDERS copy.csv               | PATH_NOT_FOUND | An output needs -o before it
            sort ORDERS --by amount desc          | PATH_NOT_FOUND | "desc" was taken for a further input
            convert ORDERS --where status=paid    | UNKNOWN_COLUMN | "x = 'paid'"
            aggregate ORDERS --agg count          | UNKNOWN_COLUMN | write count(*)
            aggregate ORDERS --agg sum            | UNKNOWN_COLUMN | as in sum(column)
            dedup ORDERS --by status --keep first | UNKNOWN_COLUMN | Rows have no order of their own
            """)
    void aSlipIsAnsweredWithItsCure(String line, String code, String cure) {
        assertFails(
                2,
                code,
                cure,
                line.replace("ORDERS", ORDERS).replace("OUT", output).split(" "));
    }

    @Test
    void helpStartsWithWhatIsParticularToTheCommand() {
        succeed("--help");
        assertThat(out.toString(UTF_8)).containsSubsequence("Commands:", "join", "-libjars", "Examples:");
        succeed("history", "show", "--help");
        assertThat(out.toString(UTF_8)).startsWith("Usage: millrace history show [OPTIONS] [RUN]");
        succeed("join", "--help");
        assertThat(out.toString(UTF_8))
                .containsSubsequence(
                        "Options:",
                        "--on",
                        "--where",
                        "--agg",
                        "Reading:",
                        "--delimiter",
                        "Writing:",
                        "--mode",
                        "Running:",
                        "--explain",
                        "-libjars");
    }

    @Test
    void aFileIsPrintedInItsOwnOrder() throws IOException {
        // Hadoop numbers its maps by the size of their splits, and here the first split is the smallest.
        List<String> lines = IntStream.range(0, 3000).mapToObj(n -> "line " + n).toList();
        Files.write(folder.resolve("a.txt"), lines.subList(0, 100));
        Files.write(folder.resolve("b.txt"), lines.subList(100, 3000));
        succeed("convert", folder.toString(), "--split-size", "4k");
        assertThat(out.toString(UTF_8).lines().skip(1).toList()).isEqualTo(lines);
    }

    @Test
    void aLimitGivesALookAtATable() {
        succeed("convert", ORDERS, "--select", "order_id", "--limit", "2", "-o", "-", "--format", "csv");
        assertThat(out.toString(UTF_8)).isEqualTo("order_id\n1\n2\n");
        assertThat(Path.of("-")).doesNotExist();
    }

    @Test
    void aLimitShowsTheBeginningOfASmallFile() throws IOException {
        Path file = Files.write(
                folder.resolve("numbers.txt"),
                IntStream.range(0, 400_001).mapToObj(n -> "line " + n).toList());
        succeed("convert", file.toString(), "--limit", "3");
        assertThat(out.toString(UTF_8)).isEqualTo("line\nline 0\nline 1\nline 2\n");
    }

    @Test
    void aFormatHoldsOnATerminalToo() {
        stdoutKind = Console.Kind.TERMINAL;
        succeed("convert", ORDERS, "--select", "order_id", "--limit", "1", "--format", "jsonl");
        assertThat(out.toString(UTF_8)).isEqualTo("{\"order_id\":1}\n");
        succeed("convert", ORDERS, "--select", "order_id", "--limit", "1", "--format", "csv");
        assertThat(out.toString(UTF_8)).isEqualTo("order_id\n1\n");
    }

    @Test
    void theNullOfDatabaseDumpsIsNullInStringsToo() throws IOException {
        String dump = Files.writeString(folder.resolve("dump.csv"), "id,code\n1,\\N\n2,NA\n3,\"\\N\"\n")
                .toString();
        succeed("convert", dump);
        assertThat(out.toString(UTF_8)).isEqualTo("id,code\n1,\n2,NA\n3,\"\\N\"\n");
        succeed("aggregate", dump, "--agg", "count(code) as n", "--null", "");
        assertThat(out.toString(UTF_8)).isEqualTo("n\n3\n");
    }

    @Test
    void aCatalogTakesHeaderAsTheCommandLineDoes() throws IOException {
        Files.writeString(folder.resolve("names.csv"), "Ann,Oslo\nBo,Rome\n");
        Path catalog =
                Files.writeString(folder.resolve("tables.yaml"), "tables: {names: {path: names.csv, header: false}}");
        succeed("schema", "names", "--catalog", catalog.toString());
        assertThat(out.toString(UTF_8)).startsWith("_c0 string");
    }

    @Test
    void theRunIsTheLastUnlessOneIsNamed() {
        String history = "-Dmillrace.history.dir=" + folder.resolve("history");
        succeed(history, "convert", CUSTOMERS, "--name", "latest");
        succeed(history, "history", "show");
        assertThat(out.toString(UTF_8)).startsWith("latest");
        succeed(history, "advise");
        assertThat(out.toString(UTF_8)).startsWith("latest");
    }
}
