package io.millrace.minicluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.examples.ExampleDriver;
import org.apache.hadoop.streaming.HadoopStreaming;
import org.example.Drivers;

/** Jars that know nothing of Millrace, input for them, and the report of running one. */
final class Programs {
    static final Path EXAMPLES = jarOf(ExampleDriver.class);
    static final Path STREAMING = jarOf(HadoopStreaming.class);
    static final String DRIVERS = Drivers.class.getName();
    static final String COLLECTOR = "mapreduce.job.map.output.collector.class";

    private Programs() {}

    static Path jarOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** Packs {@link Drivers} with no manifest, a resource in {@code classes/}, and these jars in {@code lib/}. */
    static Path drivers(Path folder, Path... libraries) throws IOException {
        Path jar = folder.resolve("drivers.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                Stream<Path> classes = Files.list(jarOf(Drivers.class).resolve("org/example"))) {
            for (Path file : classes.toList()) {
                out.putNextEntry(new JarEntry("org/example/" + file.getFileName()));
                Files.copy(file, out);
            }
            for (Path library : libraries) {
                out.putNextEntry(new JarEntry("lib/theirs-" + library.getFileName()));
                Files.copy(library, out);
            }
            out.putNextEntry(new JarEntry("classes/note.txt"));
            out.write("a note\n".getBytes(UTF_8));
        }
        return jar;
    }

    /** Lines of words in which {@code wN} comes N times, so that an order by count has no ties. */
    static String words(int distinct) {
        List<String> words = new ArrayList<>();
        for (int n = 1; n <= distinct; n++) {
            words.addAll(Collections.nCopies(n, "w" + n));
        }
        Collections.shuffle(words, new Random(distinct));
        return IntStream.range(0, words.size())
                .mapToObj(i -> words.get(i) + (i % 9 == 8 ? "\n" : " "))
                .collect(Collectors.joining("", "", "\n"));
    }

    static JsonNode report(Path folder) throws IOException {
        return new ObjectMapper().readTree(folder.resolve("run.json").toFile());
    }

    static Map<String, String> decisions(JsonNode report) {
        Map<String, String> values = new HashMap<>();
        report.get("decisions")
                .forEach(each -> values.put(
                        each.get("setting").asText(), each.get("value").asText()));
        return values;
    }

    /** Only our buffer keeps this counter. */
    static void assertOurBufferRan(JsonNode stage) {
        assertThat(stage.at("/counters/SORTED_TASKS").asLong())
                .as(stage.toString())
                .isPositive();
    }
}
