package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A part of the cluster fails while a reducer is writing, and the answer is still exact. */
@Tag("full")
class FaultIT {
    private static final int REDUCERS = 2;
    private static final Pattern WRITER = Pattern.compile("attempt_(\\d+_\\d+)_r_\\d+_\\d+");

    private interface Fault {
        void strike(MatchResult attempt) throws Exception;
    }

    private record Effort(long reducers, int masters) {}

    enum Query {
        JOIN(
                "join|/facts.parquet|/names.parquet|--on|k|--strategy|hash",
                "select k, v, note, name from facts join names using (k)"),
        AGGREGATE(
                "aggregate|/facts.parquet|--by|k|--agg|sum(v) as total, count(*) as n, max(note) as note",
                "select k, sum(v), count(*), max(note) from facts group by k");

        final String command;
        final String sql;

        Query(String command, String sql) {
            this.command = command;
            this.sql = sql;
        }
    }

    @TempDir
    static java.nio.file.Path tables;

    private static MiniCluster cluster;

    @TempDir
    java.nio.file.Path scratch;

    @BeforeAll
    static void startCluster() throws Exception {
        Configuration settings = new Configuration(false);
        settings.setInt("dfs.replication", 2);
        // Hadoop would wait for a stopped NodeManager for minutes.
        settings.setInt("yarn.nm.liveness-monitor.expiry-interval-ms", 15_000);
        settings.setInt("yarn.client.nodemanager-connect.max-wait-ms", 1000);
        settings.setInt("yarn.client.nodemanager-connect.retry-interval-ms", 500);
        settings.setInt("ipc.client.connect.max.retries", 1);
        // A reducer that can fetch from no map gives up, and its four attempts must outlast the node's expiry.
        settings.setBoolean("mapreduce.reduce.shuffle.fetch.retry.enabled", true);
        settings.setInt("mapreduce.reduce.shuffle.fetch.retry.timeout-ms", 8000);
        // Each query loses one NodeManager for good.
        cluster = new MiniCluster(Built.CHECKOUT.resolve("minicluster-tests/target/faulty-cluster"), settings, 3, 4);
        upload("facts", "select i % 400000 as k, i as v, md5(i::text) as note from range(800000) t(i)");
        upload("names", "select i as k, md5((-i)::text) as name from range(390000) t(i)");
    }

    private static void upload(String name, String query) throws IOException {
        java.nio.file.Path file = tables.resolve(name + ".parquet");
        Duck.copy(query + " order by hash(i)", file);
        cluster.upload(file, new Path("/" + name + ".parquet"));
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @ParameterizedTest
    @EnumSource(Query.class)
    void aTaskIsKilled(Query query) throws Exception {
        Effort effort = assertExact(query, attempt -> killJvm("YarnChild", attempt.group()));
        assertThat(effort.reducers()).isGreaterThan(REDUCERS);
    }

    @ParameterizedTest
    @EnumSource(Query.class)
    void theApplicationMasterIsKilled(Query query) throws Exception {
        Effort effort = assertExact(query, attempt -> killJvm("MRAppMaster", attempt.group(1)));
        assertThat(effort.masters()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(Query.class)
    void aDataNodeStops(Query query) throws Exception {
        try {
            assertExact(query, attempt -> cluster.stopBusiestDataNode());
        } finally {
            cluster.restartDataNodes();
        }
    }

    @ParameterizedTest
    @EnumSource(Query.class)
    void aNodeManagerStops(Query query) throws Exception {
        Effort effort = assertExact(query, attempt -> cluster.stopNodeManagerOf(attempt.group()));
        assertThat(effort).as("work was done again").isNotEqualTo(new Effort(REDUCERS, 1));
    }

    private Effort assertExact(Query query, Fault fault) throws Exception {
        Path parent = new Path("/results", scratch.getFileName().toString());
        Path output = new Path(parent, "out");
        List<String> args = new ArrayList<>(List.of(query.command.split("\\|", -1)));
        // Gzip is slow, which keeps a reducer in mid-file for long enough.
        Collections.addAll(
                args, "--reducers=" + REDUCERS, "--codec=gzip", "--report=run.json", "-o", output.toString());
        Collections.addAll(args, "-Dmapreduce.job.ubertask.enable=false", "-Dmapreduce.reduce.speculative=false");
        ProcessBuilder command = Hadoop.NEWEST.jar(cluster.confFolder(), scratch, args.toArray(String[]::new));

        Outcome outcome;
        try (Child child = Child.start(command, scratch)) {
            Child.await(
                    "a reducer's file",
                    () -> !child.process().isAlive() || writer(parent).isPresent());
            fault.strike(writer(parent).orElseThrow(() -> new AssertionError("No reducer was seen writing")));
            outcome = child.outcome().succeeded();
        }

        long reducers = Programs.report(scratch)
                .at("/stages/0/counters/TOTAL_LAUNCHED_REDUCES")
                .asLong();
        int masters = cluster.applicationIn(outcome.err()).getAppAttempts().size();
        assertThat(cluster.hdfs().listStatus(parent)).hasSize(1);
        assertThat(cluster.hdfs().listStatus(output)).hasSize(REDUCERS + 1);
        assertSameRows(query, cluster.download(output, scratch));
        return new Effort(reducers, masters);
    }

    private static Optional<MatchResult> writer(Path parent) throws IOException {
        return cluster.partFiles(parent).stream()
                .flatMap(file -> WRITER.matcher(file.toString()).results())
                .findFirst();
    }

    /** The cluster runs in this JVM, so its containers are among this one's descendants. */
    private static void killJvm(String mainClass, String id) {
        List<ProcessHandle> jvms = ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .filter(process -> process.info()
                        .commandLine()
                        .filter(line -> line.contains(mainClass) && line.contains(id))
                        .isPresent())
                .toList();
        assertThat(jvms).hasSize(1).allMatch(ProcessHandle::destroyForcibly);
    }

    private static void assertSameRows(Query query, java.nio.file.Path result) {
        String comparison = """
                with facts as (from %s), names as (from %s), wanted as (%s), written as (from %s)
                select (select count(*) > 0 from wanted),
                    (select count(*) from (from wanted except all from written)),
                    (select count(*) from (from written except all from wanted))
                """.formatted(
                        Duck.table(tables.resolve("facts.parquet")),
                        Duck.table(tables.resolve("names.parquet")),
                        query.sql,
                        Duck.table(result.resolve("*.parquet")));
        assertThat(Duck.rows(comparison)).containsExactly("true,0,0");
    }
}
