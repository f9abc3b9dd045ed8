package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Clients that are killed, that compete, or that run out of room, on YARN. */
class LifecycleIT extends ClusterFixture {

    /** The hot key makes 256 million rows of this join, so it cannot finish first. */
    private static final List<String> ENDLESS = List.of("join", ORDERS, ORDERS, "--on", "customer_id");

    private static final List<String> JOIN = List.of("join", ORDERS, CUSTOMERS, "--on", "customer_id");

    private Path output;

    @BeforeEach
    void nameOutput() {
        output = new Path(folder, "out");
    }

    @Test
    void aLiveRunIsLeftAloneAndAKilledOnesJobIsStoppedByItsRetry() throws Exception {
        RMApp orphan;
        try (Child first = Child.start(command(ENDLESS, "-o", output), scratch)) {
            orphan = applicationOf(first);
            Outcome rival = Child.run(command(JOIN, "-o", output), scratch);
            assertThat(rival.status()).isEqualTo(1);
            assertThat(rival.err()).contains("OUTPUT_BUSY");
            assertThat(cluster.hdfs().listStatus(folder))
                    .filteredOn(FileStatus::isDirectory)
                    .singleElement()
                    .satisfies(staging -> assertThat(staging.getPermission()).hasToString("rwx------"));
            Child.await("the first file", () -> !cluster.partFiles(folder).isEmpty());
            first.process().destroyForcibly().waitFor();
        }
        assertThat(orphan.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.UNDEFINED);

        Outcome retry = Child.run(command(JOIN, "-o", output), scratch).succeeded();

        assertStopped(orphan, retry);
        assertHoldsOnlyTheJoin();
    }

    @Test
    @Tag("full")
    void aRerunAfterSigtermFindsNothingInItsWay() throws Exception {
        try (Child first = Child.start(command(ENDLESS, "-o", output), scratch)) {
            RMApp application = applicationOf(first);
            Child.await("the first file", () -> !cluster.partFiles(folder).isEmpty());
            first.process().destroy();
            assertThat(first.outcome().status()).isEqualTo(143);
            assertThat(cluster.hdfs().listStatus(folder)).isEmpty();
            Child.await("the application's end", application::isAppInCompletedStates);
        }
        Child.run(command(JOIN, "-o", output), scratch).succeeded();
        assertHoldsOnlyTheJoin();
    }

    @Test
    @Tag("full")
    void aKilledRunWithoutAnOutputIsClearedUpByTheNext() throws Exception {
        RMApp orphan = orphanOf(command(ENDLESS));
        Outcome next = Child.run(command(List.of(Built.revenueByRegion(ORDERS, CUSTOMERS))), scratch);
        Built.assertRevenueByRegion(next);
        assertStopped(orphan, next);
        assertThat(cluster.hdfs().globStatus(new Path("/staging/*/.staging/millrace-*")))
                .isEmpty();
    }

    @Test
    @Tag("full")
    void aRetryOfAKilledProgramStopsItsJobFirst() throws Exception {
        List<String> sleep = List.of("run", Programs.EXAMPLES.toString(), "pi", "1", "100000000000");
        RMApp orphan = orphanOf(command(sleep));
        try (Child retry = Child.start(command(sleep), scratch)) {
            Child.await(
                    "the second job",
                    () -> !retry.process().isAlive()
                            || Files.readString(retry.err()).contains(" http://"));
            retry.process().destroy();
            assertStopped(orphan, retry.outcome());
        }
    }

    @Test
    @Tag("full")
    void anExceededSpaceQuotaIsNamedAndLeavesTheOutputAsItWas() throws Exception {
        assertQuotaIsNamed(HdfsConstants.QUOTA_DONT_SET, 1 << 20, "DiskSpace");
    }

    /** The room ends in mid-job, so that tasks cannot even write their reports. */
    @Test
    @Tag("full")
    void anExceededNameQuotaIsNamedAndLeavesTheOutputAsItWas() throws Exception {
        assertQuotaIsNamed(14, HdfsConstants.QUOTA_DONT_SET, "NameSpace");
    }

    private void assertQuotaIsNamed(long names, long bytes, String quota) throws Exception {
        Path earlier = new Path(output, "part-0.parquet");
        cluster.upload(Built.CUSTOMERS, earlier);
        cluster.hdfs().setQuota(folder, names, bytes);

        Outcome outcome = Child.run(command(JOIN, "-o", output, "--mode=overwrite"), scratch);

        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err())
                .containsOnlyOnce("IO_ERROR")
                .contains("The " + quota + " quota", folder + " is exceeded", output + " is unchanged")
                .doesNotContain("Exception", "\tat ");
        assertThat(cluster.hdfs().listStatus(folder)).hasSize(1);
        assertThat(cluster.hdfs().listStatus(output)).hasSize(1);
        assertThat(cluster.hdfs().getFileStatus(earlier).getLen()).isEqualTo(Files.size(Built.CUSTOMERS));
    }

    private RMApp orphanOf(ProcessBuilder command) throws Exception {
        try (Child child = Child.start(command, scratch)) {
            RMApp application = applicationOf(child);
            child.process().destroyForcibly().waitFor();
            return application;
        }
    }

    private RMApp applicationOf(Child child) throws Exception {
        child.awaitApplication();
        return cluster.applicationIn(Files.readString(child.err()));
    }

    private void assertStopped(RMApp orphan, Outcome retry) throws IOException {
        assertThat(retry.err()).contains("Stopped " + orphan.getApplicationId());
        assertThat(orphan.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.KILLED);
        String job = orphan.getApplicationId().toString().replace("application", "job");
        assertThat(cluster.hdfs().globStatus(new Path("/staging/*/.staging/" + job)))
                .isEmpty();
    }

    private void assertHoldsOnlyTheJoin() throws IOException {
        assertThat(cluster.hdfs().listStatus(folder))
                .extracting(file -> file.getPath().getName())
                .containsExactly("out");
        Built.assertHoldsJoinedRows(cluster.download(output, scratch));
    }

    private ProcessBuilder command(List<String> words, Object... more) throws IOException {
        String[] args = Stream.concat(words.stream(), Stream.of(more).map(String::valueOf))
                .toArray(String[]::new);
        return hadoopJar(args);
    }
}
