package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A stage on the threads of its application master, and its second try in containers. */
class MasterStagesIT extends ClusterFixture {
    /** One stage, with three maps and a reducer. */
    private static final String QUERY = """
            select k, count(*) as n
            from (select customer_id as k from orders
                  union all select order_id from orders
                  union all select -order_id from orders) keys
            group by k""";

    @Test
    void allTasksRunInTheMasterWhichHasTheirMemory() throws Exception {
        Outcome outcome = runExactly();

        JsonNode stage = report().at("/stages/0");
        assertThat(stage.get("tasks").findValuesAsText("type")).containsExactly("map", "map", "map", "reduce");
        assertThat(stage.get("attempts")).hasSize(4);
        assertThat(stage.at("/counters/NUM_UBER_SUBMAPS").asInt()).isOne();
        assertThat(stage.at("/counters/SHUFFLED_ROWS").asLong()).isPositive();
        RMApp application = cluster.applicationIn(outcome.err());
        assertThat(application.getAMResourceRequests().get(0).getCapability().getMemorySize())
                .isEqualTo(3072);
        assertThat(secondTry()).isEmpty();
    }

    @Test
    void aStageThatFailsThereRunsAgainInContainers() throws Exception {
        String withoutSnappy = " -Dorg.xerial.snappy.use.systemlib=true";

        runExactly("-Dyarn.app.mapreduce.am.admin-command-opts=" + Hadoop.QUICK_JVM + withoutSnappy);

        assertThat(secondTry()).singleElement().asString().contains("failed in its application master");
    }

    @Test
    @Tag("full")
    void soDoesOneWhoseMasterIsRefused() throws Exception {
        runExactly("-Dmapreduce.reduce.memory.mb=2048");

        assertThat(secondTry()).singleElement().asString().contains("YARN refused");
    }

    @Test
    @Tag("full")
    void soDoesOneWhoseMasterFindsNoRoom() throws Exception {
        // Each of the two nodes has 4 GB.
        List<RMApp> others = List.of(cluster.occupy(3072), cluster.occupy(2048));
        try {
            Outcome outcome = runExactly();

            assertThat(secondTry()).singleElement().asString().contains("found no room");
            assertThat(cluster.applicationIn(outcome.err()).getState()).hasToString("KILLED");
        } finally {
            for (RMApp other : others) {
                cluster.kill(other);
            }
        }
    }

    @Test
    @Tag("full")
    void anErrorInTheDataGetsNoSecondTry() throws Exception {
        Outcome outcome = Child.run(
                hadoopJar("convert", ORDERS, "--select", "1 / (order_id - order_id) as n", "-o", folder + "/out"),
                scratch);

        assertThat(outcome.err()).contains("DIVIDE_BY_ZERO");
        assertThat(MiniCluster.APPLICATION.matcher(outcome.err()).results()).hasSize(1);
        assertThat(cluster.hdfs().listStatus(folder)).isEmpty();
    }

    @Test
    void aSmallClusterGetsNoTasksThatWouldOnlyWait() throws Exception {
        // Two nodes of 4 GB hold a master and six tasks of 1 GB, or three of 2 GB.
        assertThat(planFor(3, REAL_CONTAINERS)).contains("stage-1.maps = 6:");
        assertThat(planFor(3, REAL_CONTAINERS, "-Dmapreduce.reduce.memory.mb=2048"))
                .contains("stage-1.maps = 6:");

        String large = "-Dmapreduce.map.memory.mb=2048";
        String twoThreads = "-Dyarn.scheduler.maximum-allocation-mb=4096";
        assertThat(planFor(4, large, twoThreads)).contains(", in its application master");
        assertThat(planFor(5, large, twoThreads)).doesNotContain(", in its application master");
    }

    @Test
    void severalInputsStillFitOneWave() throws Exception {
        String plan = explain(
                List.of(REAL_CONTAINERS),
                "sql",
                "select * from a union all select * from b",
                "--table",
                "a=" + textOf(1),
                "--table",
                "b=" + textOf(3));

        assertThat(plan).contains("stage-1.maps = 6:");
    }

    @Test
    @Tag("full")
    void aResourceManagerThatSaysNothingIsPassedOver() throws Exception {
        try (ServerSocket frozen = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            String silent = frozen.getInetAddress().getHostAddress() + ":" + frozen.getLocalPort();
            String key = "-Dyarn.resourcemanager.";

            assertThat(planFor(3, REAL_CONTAINERS, key + "address=" + silent)).contains("stage-1.maps = 12:");
            assertThat(planFor(
                            3,
                            REAL_CONTAINERS,
                            key + "ha.enabled=true",
                            key + "ha.rm-ids=silent,active",
                            key + "address.silent=" + silent,
                            key + "address.active=" + cluster.resourceManagerAddress()))
                    .contains("stage-1.maps = 6:");
        }
    }

    private String planFor(int gibibytes, String... settings) throws Exception {
        return explain(List.of(settings), "convert", textOf(gibibytes));
    }

    /** A file of so many GiB, of which a plan reads next to nothing. */
    private String textOf(int gibibytes) throws IOException {
        java.nio.file.Path text = scratch.resolve(gibibytes + ".txt");
        try (RandomAccessFile sparse = new RandomAccessFile(text.toFile(), "rw")) {
            sparse.writeBytes("a line\n".repeat(200_000));
            sparse.setLength((long) gibibytes << 30);
        }
        return text.toUri().toString();
    }

    private String explain(List<String> settings, String... command) throws Exception {
        List<String> args = new ArrayList<>(settings);
        Collections.addAll(args, command);
        Collections.addAll(args, "-o", folder + "/out", "--explain");
        return Child.run(hadoopJar(args.toArray(String[]::new)), scratch)
                .succeeded()
                .out();
    }

    private Outcome runExactly(String... settings) throws Exception {
        List<String> args = new ArrayList<>(List.of(settings));
        Collections.addAll(args, "sql", QUERY, "--table", "orders=" + ORDERS);
        Collections.addAll(args, "-o", folder + "/out", "--report", "run.json");

        Outcome outcome =
                Child.run(hadoopJar(args.toArray(String[]::new)), scratch).succeeded();

        assertThat(report().get("stages")).hasSize(1);
        assertThat(Duck.rows("from " + Duck.table(cluster.download(new Path(folder, "out"), scratch)) + " order by k"))
                .isEqualTo(
                        Duck.rows("with orders as (from " + Duck.table(Built.ORDERS) + ") " + QUERY + " order by k"));
        return outcome;
    }

    private List<String> secondTry() throws Exception {
        List<String> reasons = new ArrayList<>();
        for (JsonNode decision : report().get("decisions")) {
            if (decision.get("setting").asText().equals("stage-1.job")) {
                reasons.add(decision.get("reason").asText());
            }
        }
        return reasons;
    }
}
