package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.SoftAssertions;
import org.example.Planted;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Each fault is planted in a real job, beside a twin that differs only in lacking it. */
@ExtendWith(SharedCluster.class)
class AdviceIT {
    private static final String BUFFER = "mapreduce.task.io.sort.mb";
    private static final String SPLIT = "mapreduce.input.fileinputformat.split.maxsize";

    @TempDir
    Path scratch;

    /** Jobs are an input and settings, as {@link Planted} takes them. */
    private record Pair(String finding, String faulty, String healthy) {}

    @Test
    @Tag("full")
    void faultsOfTheShuffleAreFoundLocally() throws Exception {
        write("unique", 8, 200_000, n -> "w" + Integer.toHexString(n * 0x9E3779B1));
        write("repeated", 2, 800_000, n -> "w" + n % 1000);
        assertDiagnosedLocally(
                new Pair("Repeated spills", "unique " + BUFFER + "=1 mapreduce.task.io.sort.factor=2", "unique"),
                new Pair(
                        "Repeated merge passes",
                        "unique mapreduce.reduce.memory.totalbytes=200000 mapreduce.task.io.sort.factor=2 reduce-micros=1",
                        "unique"),
                new Pair("Missing combiner", "repeated reduce-micros=1", "repeated reduce-micros=1 combine=true"),
                new Pair("Useless combiner", "unique combine=true reduce-micros=1", "unique"));
    }

    @Test
    @Tag("full")
    void faultsOfTheTasksAreFoundLocally() throws Exception {
        write("even", 2, 1000, n -> "w" + n);
        write("hot", 2, 1000, n -> n % 10 == 0 ? "w" + n : "hot");
        write("crumbs", 100, 20, n -> "w" + n);
        write("whole", 1, 2000, n -> "w" + (1000 + n));
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(scratch.resolve("whole.gz")))) {
            Files.copy(scratch.resolve("whole/0"), out);
        }
        String halves = " map-micros=1000 " + SPLIT + "=6000";
        assertDiagnosedLocally(
                new Pair("Data skew", "hot reduce-micros=2500", "even reduce-micros=2500"),
                new Pair("Slow node", "even first-map-micros=10000", "even"),
                new Pair("Too many short tasks", "whole " + SPLIT + "=120", "whole"),
                new Pair("Small files", "crumbs", "even"),
                new Pair(
                        "Too few long tasks",
                        "even reduce-micros=2500 mapreduce.job.reduces=1",
                        "even reduce-micros=2500"),
                new Pair("Unsplittable input", "whole.gz" + halves, "whole" + halves),
                new Pair("GC pressure", "even gc-millis=3000", "even"));
    }

    @Test
    void theAdvisedProfileMendsTheJobAndTheComparisonSaysHow() throws Exception {
        write("crumbs", 100, 20, n -> "w" + n);
        runLocally("--profile", "stock", "--report", "slow.json", "job crumbs");
        millrace("history", "report", "slow.json", "-o", "slow.html");
        assertThat(scratch.resolve("slow.html")).content().contains("<h2>Advice", "Small files");

        millrace("advise", "last", "-o", "advised.yaml");
        runLocally("--profile", "advised.yaml", "--report", "good.json", "job crumbs");

        assertThat(millrace("advise", "good.json")).contains("No findings.");
        assertThat(millrace("advise", "slow.json", "--compare", "good.json"))
                .containsPattern("Maps +[23] +100\n")
                .containsPattern("inputformat.class +\\S+CombineTextInputFormat +\\(not set\\)");
    }

    @Test
    void autoLearnsFromTheSameJobUntilItsRecordIsDeleted() throws Exception {
        write("monday", 1, 300_000, n -> "w" + n);
        write("tuesday", 6, 300_000, n -> "w" + n);
        runLocally("--profile", "auto", "--report", "run.json", "day1 monday");
        JsonNode first = Programs.report(scratch);
        assertThat(Programs.decisions(first)).doesNotContainKey("stage-1.history");

        runLocally("--profile", "auto", "--report", "run.json", "day2 tuesday", "other monday");
        JsonNode second = Programs.report(scratch);
        assertThat(Programs.decisions(second))
                .containsEntry("stage-1.history", first.get("id").asText())
                .doesNotContainKey("stage-2.history");
        assertThat(second.get("decisions").toString()).containsPattern("expect 1[78]\\.\\d MiB of map output");
        assertThat(second.at("/stages/0/counters/MAP_OUTPUT_BYTES").asLong() >> 20)
                .isBetween(17L, 18L);

        Files.delete(scratch.resolve("history/_records/" + second.get("id").asText() + ".json"));
        runLocally("--profile", "auto", "--report", "run.json", "day3 monday");
        assertThat(Programs.decisions(Programs.report(scratch))).doesNotContainKey("stage-1.history");
    }

    @Test
    @Tag("full")
    void faultsThatOnlyYarnShowsAreFoundInStockJobsFiles(MiniCluster cluster) throws Exception {
        write("even", 2, 100, n -> "w" + n);
        write("uneven", 2, 30, n -> "w" + n);
        Files.writeString(scratch.resolve("uneven/large"), "word\n".repeat(450));
        String folder = "/advice/" + scratch.getFileName();
        for (String input : List.of("even", "uneven")) {
            cluster.upload(scratch.resolve(input), new org.apache.hadoop.fs.Path(folder, input));
        }
        String quiet = " mapreduce.map.speculative=false";
        // A reducer that starts early would take the room of another job's map, or of a copy.
        String late = " mapreduce.job.reduce.slowstart.completedmaps=1";
        // Masters of one size start in the order of their submission.
        String fillsANode = " mapreduce.job.ubertask.enable=true yarn.app.mapreduce.am.resource.mb=4096";
        String blocker = "blocker even wait=false map-micros=150000" + fillsANode;
        Map<String, String> ids = new HashMap<>();
        for (List<String> jobs : List.of(
                List.of(
                        "heavy even padding=1000000 " + BUFFER + "=200",
                        "large even mapreduce.map.memory.mb=3072",
                        "healthy even padding=1000000 " + BUFFER + "=200 mapreduce.map.output.compress=true" + quiet),
                List.of(
                        "uncopied uneven wait=false map-micros=100000" + quiet + late,
                        "slow even first-map-micros=400000" + quiet + late,
                        "copied uneven map-micros=100000" + late),
                List.of(blocker, blocker, "queued even" + fillsANode))) {
            ProcessBuilder command = Hadoop.NEWEST.jar(
                    Programs.drivers(scratch),
                    cluster.confFolder(),
                    scratch,
                    Planted.class.getName(),
                    "-Dmapreduce.job.ubertask.enable=false",
                    folder);
            command.command().addAll(jobs);
            try (Child child = Child.start(command, scratch)) {
                child.process().waitFor(10, TimeUnit.MINUTES);
                child.outcome()
                        .succeeded()
                        .out()
                        .lines()
                        .map(line -> line.split(" ", 2))
                        .forEach(job -> ids.put(job[0], job[1]));
            }
        }
        ids.remove("blocker");
        Map<String, String> advice = new HashMap<>();
        for (Map.Entry<String, String> job : ids.entrySet()) {
            String application = job.getValue().replace("job", "application");
            ProcessBuilder command = Hadoop.NEWEST.jar(
                    cluster.confFolder(), scratch, history(), "advise", application, "-o", job.getKey() + ".yaml");
            advice.put(job.getKey(), Child.run(command, scratch).succeeded().out());
        }

        SoftAssertions.assertSoftly(softly -> {
            softly.assertThat(advice.get("healthy")).contains("No findings.");
            softly.assertThat(advice.get("heavy"))
                    .contains("Uncompressed heavy shuffle")
                    .doesNotContain("First remove");
            softly.assertThat(advice.get("large"))
                    .contains("Oversized containers", "First remove mapreduce.map.memory.mb");
            softly.assertThat(advice.get("slow")).contains("Slow node").doesNotContain("Data skew");
            softly.assertThat(advice.get("copied"))
                    .contains("Wasted speculation")
                    .doesNotContain("Slow node");
            softly.assertThat(advice.get("uncopied")).doesNotContain("Wasted speculation");
            softly.assertThat(advice.get("queued")).contains("Time lost in the queue");
        });
        for (String job : List.of("heavy", "large", "copied")) {
            millrace("profile", "check", job + ".yaml");
        }
    }

    private void assertDiagnosedLocally(Pair... pairs) throws Exception {
        List<String> jobs = Stream.of(pairs)
                .flatMap(pair -> Stream.of(pair.healthy(), pair.faulty()))
                .distinct()
                .toList();
        runLocally(Stream.concat(
                        Stream.of("--profile", "stock", "--report", "run.json"),
                        jobs.stream().map(job -> "job " + job))
                .toArray(String[]::new));

        String advice = millrace("advise", "last", "-o", "advised.yaml");

        for (Pair pair : pairs) {
            assertThat(advice)
                    .contains(pair.finding() + ", stage " + (jobs.indexOf(pair.faulty()) + 1) + ":")
                    .as("the twin of " + pair.faulty())
                    .doesNotContain(pair.finding() + ", stage " + (jobs.indexOf(pair.healthy()) + 1) + ":");
        }
        millrace("profile", "check", "advised.yaml");
    }

    /** Two options with their values, and then the jobs. */
    private void runLocally(String... words) throws Exception {
        List<String> args = new ArrayList<>(List.of(
                "run",
                "-Dmapreduce.local.map.tasks.maximum=2",
                "-Dmapreduce.local.reduce.tasks.maximum=2",
                "-Dmapreduce.client.completion.pollinterval=20"));
        args.addAll(List.of(words).subList(0, 4));
        args.addAll(List.of(
                Programs.drivers(scratch).toString(),
                Planted.class.getName(),
                "-Dmapreduce.job.reduces=2",
                scratch.toString()));
        args.addAll(List.of(words).subList(4, words.length));
        millrace(args.toArray(String[]::new));
    }

    private String millrace(String... args) throws Exception {
        ProcessBuilder command =
                Hadoop.NEWEST.jar(Files.createDirectories(scratch.resolve("conf")), scratch, history());
        Collections.addAll(command.command(), args);
        return Child.run(command, scratch).succeeded().out();
    }

    private String history() {
        return "-Dmillrace.history.dir=" + scratch.resolve("history").toUri();
    }

    private void write(String input, int files, int wordsEach, IntFunction<String> word) throws IOException {
        Path folder = Files.createDirectories(scratch.resolve(input));
        for (int file = 0; file < files; file++) {
            Files.write(
                    folder.resolve(Integer.toString(file)),
                    IntStream.range(file * wordsEach, (file + 1) * wordsEach)
                            .mapToObj(word)
                            .toList());
        }
    }
}
