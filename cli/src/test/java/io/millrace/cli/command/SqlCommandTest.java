package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SqlCommandTest extends CliFixture {
    private static final String TABLE = "--table=orders=" + ORDERS;

    @Test
    void printsTheResultsOfAFilesQueriesInTurn() throws IOException {
        Path file = Files.writeString(
                folder.resolve("q.sql"),
                "select :a as a;\n-- the second\nselect count(*) as n from orders where false;\n");

        succeed("sql", "-f", file.toString(), TABLE, "--param", "a=x=1; drop");

        assertThat(out.toString(UTF_8)).isEqualTo("a\n\"x=1; drop\"\nn\n0\n");
        assertFails(2, "INVALID_OPTION", "one query", "sql", "-f", file.toString(), TABLE, "-o", output);
        assertFails(2, "INVALID_OPTION", file + ", at line 1, column 8", "sql", "-f", file.toString());
    }

    @Test
    void reportsEachOfSeveralQueriesUpToOneThatFails() throws IOException {
        succeed("sql", "select 1;", "--report", report);
        assertThat(report().get("rows_written").asInt()).isOne();

        assertThat(run("sql", "select 1; values (1), (2); select nothing; select 4", "--report", report))
                .isEqualTo(2);
        assertThat(report())
                .map(run -> run.get("status").asText() + " " + run.get("rows_written"))
                .containsExactly("succeeded 1", "succeeded 2", "failed 0");

        String last = report().get(2).get("id").asText();
        succeed("history", "show", report);
        assertThat(out.toString(UTF_8)).contains(last);
    }

    @Test
    void writesAResultThatTheNextQueryReads() {
        succeed(
                "sql",
                "select * from values (1), (2), (3) v(n)",
                "--where",
                "n > 1",
                "--select",
                "n * 2 as m",
                "-o",
                output);
        succeed("sql", "select sum(m) as total from t", "--table", "t=" + output);

        assertThat(out.toString(UTF_8)).isEqualTo("total\n10\n");
    }

    @Test
    void readsTheHistory() {
        String history = "-Dmillrace.history.dir=" + folder.resolve("history");
        succeed(history, "sql", "select 1", "--name", "first");
        succeed(history, "sql", "select name, status from history");

        assertThat(out.toString(UTF_8)).isEqualTo("name,status\nfirst,succeeded\n");
    }

    @Test
    void needsExactlyOneSourceOfQueries() {
        assertFails(2, "INVALID_OPTION", "-f FILE", "sql");
        assertFails(2, "INVALID_OPTION", "no query", "sql", " ; ");
        assertFails(2, "PATH_NOT_FOUND", "none.sql", "sql", "-f", "none.sql");
    }
}
