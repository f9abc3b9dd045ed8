package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.jobs.RunListener;
import io.millrace.jobs.Template;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A Delta table in a folder whose name needs escaping, and the ways to look at it. */
abstract class DeltaFixture extends CliFixture {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path sources;

    String table;
    private int made;

    @BeforeEach
    void nameTable() {
        table = folder.resolve("the 100% table").toString();
    }

    /** A CSV file with the header and rows that semicolons separate. */
    String csv(String lines) {
        try {
            return Files.writeString(sources.resolve(made++ + ".csv"), lines.replace(';', '\n') + "\n")
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String[] writing(String lines, String... options) {
        return with(
                List.of("convert", csv(lines), "--header", "--delimiter", ",", "--format", "delta", "-o", table),
                options);
    }

    void write(String lines, String... options) {
        succeed(writing(lines, options));
    }

    void append(String lines, String... options) {
        succeed(with(List.of(writing(lines, "--mode", "append")), options));
    }

    static String[] with(List<String> first, String... more) {
        return Stream.concat(first.stream(), Stream.of(more)).toArray(String[]::new);
    }

    /** Without the header, sorted. */
    List<String> rows(String... options) {
        return rowsOf(table, options);
    }

    List<String> rowsOf(String input, String... options) {
        succeed(with(List.of("convert", input), options));
        return out.toString(UTF_8).lines().skip(1).sorted().toList();
    }

    Path commit(long version) {
        return Path.of(table, "_delta_log", "%020d.json".formatted(version));
    }

    int latest() {
        int version = -1;
        while (Files.exists(commit(version + 1))) {
            version++;
        }
        return version;
    }

    List<JsonNode> actions(long version, String kind) throws IOException {
        List<JsonNode> actions = new ArrayList<>();
        for (String line : Files.readAllLines(commit(version))) {
            JsonNode action = JSON.readTree(line).get(kind);
            if (action != null) {
                actions.add(action);
            }
        }
        return actions;
    }

    /** Commits actions as another engine would, with single quotes for double ones. */
    void commitByHand(String... actions) throws IOException {
        Files.write(
                commit(latest() + 1),
                Stream.of(actions).map(action -> action.replace('\'', '"')).toList());
    }

    void editCommit(long version, String old, String replacement) throws IOException {
        String text = Files.readString(commit(version));
        assertThat(text).contains(old);
        Files.writeString(commit(version), text.replace(old, replacement));
    }

    List<Path> dataFiles() throws IOException {
        try (Stream<Path> tree = Files.walk(Path.of(table))) {
            return tree.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .sorted()
                    .toList();
        }
    }

    static void age(Path file, int days) throws IOException {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(days))));
    }

    Configuration conf() {
        Configuration conf = new Configuration();
        conf.set("hadoop.tmp.dir", sources.resolve("tmp").toString());
        return conf;
    }

    /** Runs a template, and something else once its first job has started. */
    void runAround(Template<?> template, Runnable meanwhile) {
        template.listener(new RunListener() {
                    private boolean happened;

                    @Override
                    public void stageStarted(String stage, String applicationId, String trackingUrl) {
                        if (!happened) {
                            happened = true;
                            meanwhile.run();
                        }
                    }
                })
                .run();
    }
}
