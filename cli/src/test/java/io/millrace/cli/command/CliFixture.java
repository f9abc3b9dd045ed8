package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.cli.console.Console;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs command lines in this JVM, and keeps what they print. */
abstract class CliFixture {
    static final String ORDERS = "../examples/orders.parquet";
    static final String CUSTOMERS = "../examples/customers.parquet";

    @TempDir
    Path folder;

    @TempDir
    Path tmp;

    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    final ByteArrayOutputStream err = new ByteArrayOutputStream();
    WritableByteChannel stdout = Channels.newChannel(out);
    Console.Kind stdoutKind = Console.Kind.PIPE;
    String output;
    String report;

    @BeforeEach
    void nameFiles(@TempDir Path reports) {
        output = folder.resolve("out").toString();
        report = reports.resolve("run.json").toString();
    }

    JsonNode report() throws IOException {
        return new ObjectMapper().readTree(new File(report));
    }

    void succeed(String... args) {
        int status = run(args);
        assertThat(status).as(err.toString(UTF_8)).isZero();
    }

    /** One clear error, no result, and no file added, changed or removed. */
    void assertFails(int expectedStatus, String code, String mention, String... args) {
        Map<Path, Long> before = files();
        int status = run(args);
        assertThat(err.toString(UTF_8))
                .containsOnlyOnce(code + ": ")
                .contains(mention)
                .doesNotContain("    at ");
        assertThat(status).isEqualTo(expectedStatus);
        assertThat(out.size()).isZero();
        assertThat(files()).isEqualTo(before);
    }

    private Map<Path, Long> files() {
        try (Stream<Path> tree = Files.walk(folder)) {
            return tree.collect(Collectors.toMap(
                    file -> file,
                    file -> Files.isDirectory(file) ? 0 : file.toFile().length()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int run(String... args) {
        out.reset();
        err.reset();
        Console console = new Console(stdout, stdoutKind, new PrintStream(err, true, UTF_8), Console.Kind.FILE);
        String[] all = Stream.concat(Stream.of("-Dhadoop.tmp.dir=" + tmp), Stream.of(args))
                .toArray(String[]::new);
        int status = Cli.execute(console, () -> {}, all);
        assertThat(tmp).isEmptyDirectory();
        return status;
    }
}
