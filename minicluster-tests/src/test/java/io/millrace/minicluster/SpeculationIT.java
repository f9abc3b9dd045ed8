package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.example.Sleeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The speculator in a real application master. A straggler here would take minutes, so only a copy ends its task. */
class SpeculationIT extends ClusterFixture {
    private static final String CRAWLS = "-D" + Sleeper.SLOWDOWN + "=30";
    private static final String OURS = "io.millrace.speculative.SizeAwareSpeculator";

    @Test
    void copiesTheSlowMapAndNotTheBigOne() throws Exception {
        // Hadoop numbers maps from the largest, and it is the first that crawls.
        SleeperJob job = SleeperJob.prepare(cluster, scratch, 13, 12, 3);
        // The job ends before Hadoop has recorded the loser's end.
        List<String> options = List.of(CRAWLS, "-D" + Sleeper.SLOW_ABORT + "=true");

        assertThat(job.throughMillrace(options).copies()).isEqualTo(1);

        assertThat(Programs.decisions(report())).containsValue(OURS);
        assertOneCopyWon("map", "times slower than its peers in the map phase");
    }

    @Test
    @Tag("full")
    void leavesAMapOfTenTimesTheInputAlone() throws Exception {
        SleeperJob job = SleeperJob.prepare(cluster, scratch, 50, 5, 5);

        assertThat(job.throughMillrace(List.of()).copies()).isZero();
    }

    @Test
    @Tag("full")
    void copiesASlowReducer() throws Exception {
        SleeperJob job = SleeperJob.prepare(cluster, scratch, 30);

        assertThat(job.throughMillrace(List.of(CRAWLS, "-D" + Sleeper.REDUCERS + "=3"))
                        .copies())
                .isEqualTo(1);

        assertOneCopyWon("reduce", "times slower than its peers in the reduce phase");
    }

    @Test
    @Tag("full")
    void keepsMapSpeculationOffBesideThatOfReducers() throws Exception {
        SleeperJob job = SleeperJob.prepare(cluster, scratch, 2, 2);
        List<String> options = List.of("-D" + Sleeper.SLOWDOWN + "=20", "-Dmapreduce.map.speculative=false");

        assertThat(job.throughMillrace(options).copies()).isZero();

        assertThat(Programs.decisions(report())).containsValue(OURS);
    }

    /** That Hadoop comes with an old Commons Math. */
    @Test
    @Tag("full")
    void servesAPlainJobOnTheOldestHadoopWithTheJarAndAKey() throws Exception {
        SleeperJob job = SleeperJob.prepare(cluster, scratch, 10, 10);

        SleeperJob.Result result = job.plainly(List.of(
                "-libjars",
                Built.CHECKOUT.resolve("cli/target/millrace-plugins.jar").toString(),
                "-D" + MRJobConfig.MR_AM_JOB_SPECULATOR + "=" + OURS,
                "-D" + MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH + "="
                        + Hadoop.OLDEST.classpath().replace(File.pathSeparator, ","),
                "-D" + MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS + "=--add-opens=java.base/java.lang=ALL-UNNAMED "
                        + Hadoop.QUICK_JVM,
                CRAWLS));

        assertThat(result.copies()).isEqualTo(1);
    }

    /** Only the application master reads this value, since the job is not tuned. */
    @Test
    @Tag("full")
    void aFaultInTheSpeculatorLeavesTheJobRunning() throws Exception {
        SleeperJob job = SleeperJob.prepare(cluster, scratch, 1, 1);

        SleeperJob.Result result = job.plainly(List.of(
                "-libjars",
                Built.CHECKOUT.resolve("cli/target/millrace-plugins.jar").toString(),
                "-D" + MRJobConfig.MR_AM_JOB_SPECULATOR + "=" + OURS,
                "-Dmillrace.speculation.stall-seconds=soon"));

        assertThat(result.copies()).isZero();
    }

    @Test
    void copiesTheOnlyTaskOfATemplateWhenItsProcessFreezes() throws Exception {
        ProcessBuilder command = hadoopJar(
                REAL_CONTAINERS,
                "-Dmillrace.speculation.stall-seconds=8",
                "convert",
                ORDERS,
                "-o",
                folder + "/out",
                "--report",
                "run.json");
        command.environment().put("MILLRACE_HOME", scratch.toString());

        try (Child child = Child.start(command, scratch)) {
            child.awaitApplication();
            String application = cluster.applicationIn(Files.readString(child.err()))
                    .getApplicationId()
                    .toString();
            ProcessHandle task = awaitContainer(application.replace("application", "attempt") + "_m_000000_0");
            try {
                Child.run(new ProcessBuilder("sh", "-c", "kill -STOP " + task.pid()), scratch)
                        .succeeded();
                child.outcome().succeeded();
            } finally {
                task.destroyForcibly();
            }
        }

        assertThat(report().at("/stages/0/copies/0/why").asText()).contains("attempt 0 was silent for");
        cluster.download(new org.apache.hadoop.fs.Path(folder, "out"), scratch);
        String query = "select * from %s order by order_id";
        assertThat(Duck.rows(query.formatted(Duck.table(scratch.resolve("out/*.parquet")))))
                .isEqualTo(Duck.rows(query.formatted(Duck.table(Built.ORDERS))));
    }

    /** The node managers run in this process, so their containers descend from it. */
    private static ProcessHandle awaitContainer(String attempt) throws Exception {
        Supplier<Optional<ProcessHandle>> container = () -> ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .filter(process -> process.info().commandLine().orElse("").contains(attempt))
                .findAny();
        Child.await("the JVM of " + attempt, () -> container.get().isPresent());
        return container.get().orElseThrow();
    }

    private void assertOneCopyWon(String type, String why) throws IOException {
        JsonNode stage = report().at("/stages/0");
        assertThat(stage.at("/copies")).as(stage.toString()).singleElement().satisfies(copy -> {
            assertThat(copy.get("type").asText()).isEqualTo(type);
            assertThat(copy.get("task").asInt()).isZero();
            assertThat(copy.get("why").asText()).contains(why);
            assertThat(copy.get("winner").asText()).isEqualTo("copy");
            assertThat(copy.get("saved_millis").asLong()).isPositive();
        });
    }
}
