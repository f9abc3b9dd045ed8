package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tarball's script, installed in a path with spaces and started through a link from another folder. */
class TarballIT {
    @TempDir
    static Path folder;

    private static Path link;

    @TempDir
    Path scratch;

    @BeforeAll
    static void installWithSpaces() throws Exception {
        Path home = Built.install(Files.createDirectory(folder.resolve("my tools")));
        link = Files.createSymbolicLink(folder.resolve("millrace"), folder.relativize(home.resolve("bin/millrace")));
    }

    @Test
    void twoFirstStartsAtOnceBothAnswerAndLaterOnesUseTheCache() throws Exception {
        Path home = Built.install(scratch);
        String[] example = Built.revenueByRegion(
                home.resolve("examples/orders.parquet"), home.resolve("examples/customers.parquet"));
        Path script = home.resolve("bin/millrace");
        try (Child first = Child.start(millrace(script, "", example), scratch);
                Child second = Child.start(millrace(script, "", example), scratch)) {
            Built.assertRevenueByRegion(first.outcome());
            Built.assertRevenueByRegion(second.outcome());
        }

        Outcome later =
                Child.run(millrace(script, "-XX:+UseG1GC -Xlog:class+load,library:file=jvm.log", example), scratch);

        Built.assertRevenueByRegion(later);
        assertThat(later.err()).doesNotContain("preparing", "log4j", "SLF4J");
        assertThat(Files.readAllLines(scratch.resolve("jvm.log")))
                .anyMatch(line -> line.contains("org.apache.calcite.sql.SqlNode source: shared objects file"))
                .anyMatch(line -> line.contains("Loaded library") && line.contains("/native/libsnappyjava"));
    }

    @Test
    void printsItsVersion() throws Exception {
        assertThat(Child.run(millrace(link, "", "--version"), scratch))
                .isEqualTo(new Outcome(0, "millrace " + Built.VERSION + "\n", ""));
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        Outcome outcome = shell("""
                source <("$0" completion)
                offer() {
                  COMP_WORDS=(millrace "$@") COMP_CWORD=$# COMP_LINE="millrace $*"
                  _complete_millrace
                  echo "${COMPREPLY[*]}"
                }
                offer aggr; offer join --left-w; offer profile sh; offer join --type se""");
        assertThat(outcome.succeeded().out()).isEqualTo("aggregate\n--left-where\nshow\nsemi\n");
    }

    @Test
    void endsQuietlyWhenItsReaderLeaves() throws Exception {
        Outcome outcome = shell(
                "set -o pipefail; \"$0\" join \"$1\" \"$2\" --on customer_id --select 'order_id, placed, region' | head -1");
        assertThat(outcome.succeeded().out()).isEqualTo("order_id,placed,region\n");
        assertThat(outcome.err()).doesNotContain("ERROR", "Returned");
    }

    @Test
    void keepsAccentsWithoutALocale() throws Exception {
        Outcome outcome = shell(
                "unset LANG LC_ALL LC_CTYPE; \"$0\" aggregate \"$2\" --agg \"max('$(printf '\\303\\251')') as e\"");
        assertThat(outcome.succeeded().out()).isEqualTo("e\né\n");
    }

    @Test
    void readsHadoopConfDir() throws Exception {
        Files.writeString(
                Files.createDirectory(scratch.resolve("site conf")).resolve("core-site.xml"), "<configuration><oops");
        Outcome outcome = shell("HADOOP_CONF_DIR='site conf' \"$0\" aggregate \"$2\" --agg 'count(*)'");
        assertThat(outcome.status()).as(outcome.err()).isEqualTo(2);
        assertThat(outcome.err()).contains("INVALID_OPTION", "core-site.xml").doesNotContain("\tat ");
    }

    @Test
    void cleansUpOnSigterm() throws Exception {
        Path results = Files.createDirectory(scratch.resolve("results"));
        String orders = Built.ORDERS.toString();
        // The hot key makes 256 million rows of this join, so it cannot finish first.
        try (Child child = Child.start(
                millrace(link, "", "join", orders, orders, "--on", "customer_id", "-o", "results/out"), scratch)) {
            Child.await("a task's first file", () -> !child.process().isAlive() || holdsPartFile(results.toFile()));
            child.process().destroy();
            Outcome outcome = child.outcome();

            assertThat(outcome.status()).as(outcome.err()).isEqualTo(143);
            assertThat(outcome.err()).contains("INTERRUPTED").doesNotContain("\tat ");
            assertThat(results).isEmptyDirectory();
            assertThat(scratch.resolve("tmp")).isEmptyDirectory();
        }
    }

    /** Unlike {@link Files#walk}, this bears files that vanish meanwhile. */
    private static boolean holdsPartFile(File folder) {
        File[] files = folder.listFiles();
        return files != null
                && Stream.of(files).anyMatch(file -> file.getName().endsWith(".parquet") || holdsPartFile(file));
    }

    private Outcome shell(String script) throws Exception {
        ProcessBuilder command = millrace(link, "", Built.ORDERS.toString(), Built.CUSTOMERS.toString());
        command.command().addAll(0, List.of("bash", "-c", script));
        return Child.run(command, scratch);
    }

    private ProcessBuilder millrace(Path script, String options, String... args) throws IOException {
        Files.createDirectories(scratch.resolve("tmp"));
        ProcessBuilder command = Built.script(script, scratch, args);
        command.environment().merge("MILLRACE_OPTS", " " + options, String::concat);
        return command;
    }
}
