package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.compression.SplittableSnappyCodec;
import io.millrace.core.MillraceException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code hadoop jar millrace.jar} on YARN, over HDFS. */
class YarnIT extends ClusterFixture {

    private String output;

    @BeforeEach
    void nameOutput() {
        output = folder + "/out";
    }

    @Test
    void printsTheExamplesBroadcastJoinAndAggregate() throws Exception {
        ProcessBuilder command = hadoopJar(Built.revenueByRegion(ORDERS, CUSTOMERS));
        Collections.addAll(command.command(), "--name", "revenue", "--tag", "day=monday");

        Outcome outcome = Child.run(command, scratch);

        Built.assertRevenueByRegion(outcome);
        assertThat(outcome.err()).doesNotContain("INFO", "WARN").contains("Returned 5 rows");
        RMApp application = cluster.applicationIn(outcome.err());
        assertThat(application.getName()).startsWith("revenue");
        assertThat(application.getApplicationTags()).contains("day=monday");
        assertThat(cluster.hdfs().globStatus(new Path("/staging/*/.staging/millrace-*")))
                .isEmpty();
    }

    @Test
    void theInstalledScriptUsesTheClusterInHadoopConfDir() throws Exception {
        ProcessBuilder command = new ProcessBuilder(
                "env", "HADOOP_CONF_DIR=" + cluster.confFolder(), Built.install(scratch) + "/bin/millrace");
        Collections.addAll(command.command(), Built.revenueByRegion(ORDERS, CUSTOMERS));

        Outcome outcome = Child.run(command, scratch);

        Built.assertRevenueByRegion(outcome);
        assertThat(outcome.err()).containsPattern(MiniCluster.APPLICATION);
    }

    /** Each job's tasks need other libraries, which only shipping can give them. */
    @Test
    void readsAndWritesEveryFormatInContainers() throws Exception {
        cluster.upload(Files.writeString(scratch.resolve("in.jsonl"), """
                        {"shop": "a", "item": {"id": 1}}
                        {"shop": "a", "item": {"id": 2}}
                        broken
                        {"shop": "b", "item": {"id": 2}}
                        """), new Path(folder, "in.jsonl"));
        List<String> steps = List.of(
                "convert|@in.jsonl|--max-bad-records|1|--partition-by|shop|-o|@items.arrow",
                "aggregate|@items.arrow|--by|shop|--agg|approx_count_distinct(item.id) as items|-o|@shops.csv|--codec|zstd",
                "sort|@shops.csv|--by|items");
        Outcome last = null;
        for (String step : steps) {
            last = Child.run(hadoopJar(step.replace("@", folder + "/").split("\\|", -1)), scratch);
            last.succeeded();
        }

        assertThat(last.out()).isEqualTo("shop,items\nb,1\na,2\n");
    }

    @Test
    void spreadsTheHotKeyOverReducersAndWritesToHdfs() throws Exception {
        Child.run(
                        hadoopJar(
                                REAL_CONTAINERS,
                                "join",
                                ORDERS,
                                CUSTOMERS,
                                "--on",
                                "customer_id",
                                "--strategy",
                                "skew",
                                "--reducers",
                                "3",
                                "--codec",
                                "zstd",
                                "-o",
                                output,
                                "--report",
                                "run.json"),
                        scratch)
                .succeeded();

        assertThat(cluster.hdfs().listStatus(folder))
                .extracting(file -> file.getPath().getName())
                .containsExactly("out");
        cluster.download(new Path(output), scratch);
        assertThat(scratch.resolve("out/_SUCCESS")).exists();
        Built.assertHoldsJoinedRows(scratch.resolve("out"));
        List<Long> reducerRows = new ArrayList<>();
        for (JsonNode task : report().at("/stages/0/tasks")) {
            if (task.get("type").asText().equals("reduce")) {
                reducerRows.add(task.get("rows_out").asLong());
            }
        }
        // Unsplit, the hot key's reducer would write 16,000 rows or more.
        assertThat(reducerRows).hasSize(3).allMatch(rows -> rows < 10_000);
        assertThat(report().at("/stages/0/counters").has("NUM_UBER_SUBMAPS")).isFalse();
    }

    @Test
    @Tag("full")
    void reducersThatSpilledRunInLargerContainersNextTime() throws Exception {
        java.nio.file.Path keys = Files.write(
                scratch.resolve("keys.csv"),
                IntStream.range(0, 200_000)
                        .mapToObj(row -> row == 0 ? "k" : "key-" + row)
                        .toList());
        cluster.upload(keys, new Path(folder, "keys.csv"));
        List<String> containers = new ArrayList<>();
        // The second run gives no budget, since one that is given would not follow its container.
        for (String budget : List.of("-Dmillrace.task.memory=300k", REAL_CONTAINERS)) {
            Child.run(
                            hadoopJar(
                                    REAL_CONTAINERS,
                                    budget,
                                    "-Dmillrace.history.dir=" + folder + "/history",
                                    "aggregate",
                                    folder + "/keys.csv",
                                    "--by",
                                    "k",
                                    "--agg",
                                    "count(*)",
                                    "-o",
                                    output + containers.size(),
                                    "--report",
                                    "run.json"),
                            scratch)
                    .succeeded();
            JsonNode counters = report().at("/stages/0/counters");
            assertThat(report().get("rows_written").asLong()).isEqualTo(199_999);
            containers.add(counters.get("MB_MILLIS_REDUCES").asLong()
                            / counters.get("MILLIS_REDUCES").asLong() + " MB");
        }

        assertThat(containers).containsExactly("1024 MB", "2048 MB");
    }

    @Test
    void explainsBadDataInAContainerAndLeavesNothing() throws Exception {
        Outcome outcome = Child.run(
                hadoopJar(
                        "aggregate",
                        ORDERS,
                        REAL_CONTAINERS,
                        "--agg",
                        "sum(amount / (order_id - 777)) as ratio",
                        "-o",
                        output,
                        "--report",
                        "run.json"),
                scratch);

        assertThat(outcome.status()).as(outcome.err()).isEqualTo(3);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).containsOnlyOnce("DIVIDE_BY_ZERO").doesNotContain("Exception", "\tat ");
        assertThat(report().get("status").asText()).isEqualTo("failed");
        assertEnded(outcome, FinalApplicationStatus.KILLED, FinalApplicationStatus.FAILED);
    }

    @Test
    void killsItsJobOnSigterm() throws Exception {
        // The hot key makes 256 million rows of this join, so it cannot finish first.
        ProcessBuilder command =
                hadoopJar("join", ORDERS, ORDERS, "--on", "customer_id", "-o", output, "--report", "run.json");
        try (Child child = Child.start(command, scratch)) {
            child.awaitApplication();
            child.process().destroy();
            Outcome outcome = child.outcome();

            assertThat(outcome.status()).as(outcome.err()).isEqualTo(143);
            assertThat(outcome.err()).contains("INTERRUPTED");
            assertThat(report().get("status").asText()).isEqualTo("killed");
            assertEnded(outcome, FinalApplicationStatus.KILLED);
        }
    }

    @Test
    void splitsHadoopsOwnSnappyFileInAnUnchangedWordCount() throws Exception {
        Path input = new Path(folder, "words.snappy");
        WordCount.writeInput(cluster.hdfs(), input, 120_000);
        assertThat(cluster.hdfs().getFileBlockLocations(input, 0, Long.MAX_VALUE))
                .hasSize(3);
        String jars = Stream.of(SplittableSnappyCodec.class, MillraceException.class)
                .map(type ->
                        type.getProtectionDomain().getCodeSource().getLocation().toString())
                .collect(Collectors.joining(","));
        Map<String, String> optIn =
                Map.of("io.compression.codecs", SplittableSnappyCodec.class.getName(), "tmpjars", jars);

        WordCount stock = WordCount.run(
                cluster, input, new Path(folder, "stock"), Map.of("mapreduce.job.ubertask.enable", "true"));
        WordCount split = WordCount.run(cluster, input, new Path(folder, "split"), optIn);

        assertThat(stock.maps()).isEqualTo(1);
        assertThat(split).isEqualTo(new WordCount(3, 120_000, stock.output()));
    }

    @Test
    void aCodecNamesTheFileOnHdfsThatIsCutShort() throws Exception {
        Path file = new Path(folder, "cut.snappy");
        try (OutputStream out = cluster.hdfs().create(file)) {
            out.write(new byte[] {0, 0, 0, 9, 0, 0});
        }
        try (InputStream in =
                new SplittableSnappyCodec().createInputStream(cluster.hdfs().open(file))) {
            assertThatThrownBy(in::read).hasMessageContainingAll(file.toString(), "cut short");
        }
    }

    private void assertEnded(Outcome outcome, FinalApplicationStatus... statuses) throws Exception {
        RMApp application = cluster.applicationIn(outcome.err());
        Child.await("the application's end", application::isAppInCompletedStates);
        assertThat(statuses).contains(application.getFinalApplicationStatus());
        assertThat(cluster.hdfs().listStatus(folder)).isEmpty();
        assertThat(scratch.resolve("tmp")).isEmptyDirectory();
    }
}
