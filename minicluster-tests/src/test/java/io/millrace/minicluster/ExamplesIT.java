package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hadoop's own programs give the same files and counters under {@code run} as under {@code hadoop jar}, locally. */
class ExamplesIT {
    private static final String FORMATS = "-inFormat org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat"
            + " -outFormat org.apache.hadoop.mapreduce.lib.output.TextOutputFormat -outKey org.apache.hadoop.io.Text";

    /** As a driver prints them. Hadoop's full log has each task's too. */
    private static final Pattern JOB_COUNTERS = Pattern.compile("(INFO -|Job:) Counters: \\d+\n(\t.*\n)+");

    /** The counts that define the result, and the programs' own. */
    private static final Pattern COUNTER = Pattern.compile(
            "(?m)^\t\t(Map (input|output) records|Map output bytes|Reduce (input groups|output records)|CHECKSUM|keys)=\\d+$");

    @TempDir
    static Path inputs;

    private static Path script;

    @TempDir
    Path stock;

    @TempDir
    Path tuned;

    @BeforeAll
    static void writeInputs() throws Exception {
        script = Built.install(inputs).resolve("bin/millrace");
        Path words = Files.createDirectory(inputs.resolve("words"));
        Files.writeString(words.resolve("a.txt"), Programs.words(200));
        Files.writeString(words.resolve("b.txt"), Programs.words(300));
        Random random = new Random(1);
        write("pairs", IntStream.range(0, 5_000).mapToObj(i -> random.nextInt(-40, 40) + " " + random.nextInt()));
        write("keyed", IntStream.range(0, 5_000).mapToObj(i -> Long.toHexString(random.nextLong()) + "\t" + i));
        write("left", IntStream.range(0, 3_000).mapToObj(i -> (10_000 + 2 * i) + "\tl" + i));
        write("right", IntStream.range(0, 3_000).mapToObj(i -> (10_000 + 3 * i) + "\tr" + i));
        Files.writeString(inputs.resolve("count.sh"), """
                cut -f 1 | uniq -c | while read -r count key; do
                  echo "$key $count"
                  echo reporter:counter:Mine,keys,1 >&2
                done
                """);
        Child.run(stock(inputs, Programs.EXAMPLES, "teragen", "-Dmapreduce.job.maps=2", "20000", "tera"), inputs)
                .succeeded();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OLDEST | 1 | wordcount @words out
            NEWEST | 2 | grep @words out w1[0-9]*
            NEWEST | 1 | sort -r 3 FORMATS -outValue org.apache.hadoop.io.Text @keyed out
            NEWEST | 1 | secondarysort @pairs out
            NEWEST | 1 | join -r 2 FORMATS -joinOp outer @left @right out
            NEWEST | 1 | aggregatewordcount @words out 2 textinputformat
            NEWEST | 1 | wordmean @words out
            """)
    void anExampleGivesTheSameThroughHadoopJar(Hadoop hadoop, int jobs, String line) throws Exception {
        String[] args =
                line.replace("FORMATS", FORMATS).replace("@", inputs + "/").split(" ");
        ProcessBuilder run = hadoop.jar(tuned, tuned, "run", "--report", "run.json", Programs.EXAMPLES.toString());

        JsonNode stages = compare(run, Programs.EXAMPLES, args).get("stages");

        assertThat(stages).hasSize(jobs).allSatisfy(Programs::assertOurBufferRan);
    }

    @Test
    void teraSortGivesTheSameThroughTheScriptAndValidates() throws Exception {
        JsonNode sort = compare(
                script(Programs.EXAMPLES),
                Programs.EXAMPLES,
                "terasort",
                "-Dmapreduce.job.reduces=3",
                inputs + "/tera",
                "out");
        Programs.assertOurBufferRan(sort.at("/stages/0"));
        assertThat(sort.get("rows_written").asLong()).isEqualTo(20_000);
        for (Path folder : List.of(stock, tuned)) {
            Files.move(folder.resolve("out"), folder.resolve("sorted"));
        }

        compare(script(Programs.EXAMPLES), Programs.EXAMPLES, "teravalidate", "sorted", "out");

        assertThat(tuned.resolve("out/part-r-00000")).content().matches("checksum\t\\p{XDigit}+\n");
    }

    @Test
    void aStreamingJobGivesTheSameThroughTheScript() throws Exception {
        JsonNode report = compare(
                script(Programs.STREAMING),
                Programs.STREAMING,
                "-files",
                inputs + "/count.sh",
                "-input",
                inputs + "/words",
                "-output",
                "out",
                "-mapper",
                "tr ' ' '\\n'",
                "-reducer",
                "sh count.sh",
                "-numReduceTasks",
                "2");

        Programs.assertOurBufferRan(report.at("/stages/0"));
        assertThat(report.at("/stages/0/counters/keys").asLong()).isGreaterThanOrEqualTo(300);
    }

    /** Returns the report of the tuned run. */
    private JsonNode compare(ProcessBuilder run, Path jar, String... args) throws Exception {
        Collections.addAll(run.command(), args);
        try (Child plain = Child.start(stock(stock, jar, args), stock);
                Child ours = Child.start(run, tuned)) {
            Outcome expected = plain.outcome().succeeded();
            Outcome actual = ours.outcome().succeeded();

            assertThat(files(tuned)).containsKeys("_SUCCESS", "._SUCCESS.crc").isEqualTo(files(stock));
            assertThat(counters(actual)).isNotEmpty().isEqualTo(counters(expected));
            assertThat(timeless(actual.out())).isEqualTo(timeless(expected.out()));
        }
        JsonNode report = Programs.report(tuned);
        assertThat(report.get("status").asText()).isEqualTo("succeeded");
        return report;
    }

    private ProcessBuilder script(Path jar) {
        return Built.script(script, tuned, "run", "--report", "run.json", jar.toString());
    }

    private static ProcessBuilder stock(Path folder, Path jar, String... args) throws IOException {
        return Hadoop.NEWEST.jar(jar, folder, folder, args);
    }

    private static Map<String, String> files(Path folder) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder.resolve("out"))) {
            for (Path file : files.toList()) {
                contents.put(
                        file.getFileName().toString(),
                        new TreeSet<>(Files.getPosixFilePermissions(file))
                                + Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        return contents;
    }

    private static List<String> counters(Outcome outcome) {
        return JOB_COUNTERS
                .matcher(outcome.err())
                .results()
                .flatMap(block -> COUNTER.matcher(block.group()).results())
                .map(MatchResult::group)
                .toList();
    }

    private static List<String> timeless(String out) {
        return out.lines()
                .filter(line -> !line.matches("(Job started|Job ended|The job took|Spent|Computing|Running on).*"))
                .toList();
    }

    private static void write(String name, Stream<String> lines) throws IOException {
        Files.write(inputs.resolve(name), lines.toList());
    }
}
