package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a template plans for YARN, as its explanation shows it. */
class ClusterChoicesTest {
    private static final String IN_DRIVER = ", in the driver";
    private static final String IN_MASTER = ", in its application master";

    private Oracle oracle;
    private String table;

    @BeforeEach
    void writeTable() throws Exception {
        oracle = new Oracle();
        table = oracle.table("small", "i % 7 as k", 1000);
        oracle.conf.set("mapreduce.framework.name", "yarn");
    }

    @AfterEach
    void removeTable() throws Exception {
        oracle.close();
    }

    @Test
    void aSmallStageNeedsNoJobUnlessOneIsAskedFor() {
        assertThat(counts().explain()).contains(IN_DRIVER);
        assertThat(counts().output(new Path(oracle.folder + "/new")).explain()).contains(IN_DRIVER);

        assertThat(counts().queue("nightly").explain()).doesNotContain(IN_DRIVER);
        assertThat(counts().reducers(1).explain()).doesNotContain(IN_DRIVER);
        assertThat(counts().splitSize(1 << 20).explain()).doesNotContain(IN_DRIVER);
        oracle.conf.set("millrace.driver.stage-size", "0");
        assertThat(counts().explain()).doesNotContain(IN_DRIVER);
    }

    @Test
    void hdfsIsFirstOpenedWithShortWaitsUnlessTheSiteHasTunedThem() throws Exception {
        String delay = "dfs.client.block.write.locateFollowingBlock.initial.delay.ms";
        oracle.conf.setClass("fs.cached.impl", CachedFileSystem.class, FileSystem.class);
        oracle.conf.set("fs.defaultFS", "cached:///");
        table = "file://" + table;

        assertThat(counts().output(oracle.newOutput()).explain()).contains(delay + " = 10");
        try (FileSystem opened = FileSystem.get(oracle.conf)) {
            assertThat(opened.getConf().get(delay)).isEqualTo("10");
            assertThat(opened.getConf().get("dfs.client-write-packet-size")).isEqualTo("524288");
        }

        oracle.conf.setInt("dfs.client.block.write.locateFollowingBlock.retries", 8);
        assertThat(counts().explain()).doesNotContain(delay);
    }

    static final class CachedFileSystem extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("cached:///");
        }
    }

    @Test
    void onlyAMasterThatRunsNoTasksGivesUpTheOptimisingCompiler() {
        assertThat(counts().reducers(2).explain())
                .containsPattern("admin.reduce.child.java.opts = -XX:\\+UseParallelGC.*preferIPv4Stack")
                .containsPattern("am.admin-command-opts = .*TieredStopAtLevel=1");
        assertThat(counts().reducers(1).explain())
                .contains("am.admin-command-opts = -XX:+UseParallelGC")
                .doesNotContain("TieredStopAtLevel");
    }

    @Test
    void bytecodeGoesUnverifiedOnlyInAMasterThatRunsItsWholeStage() {
        assertThat(counts().reducers(1).explain()).contains(IN_MASTER, "-XX:-BytecodeVerificationRemote");
        assertThat(counts().reducers(2).explain()).doesNotContain("BytecodeVerification");
        assertThat(counts().splitSize(1 << 20).explain()).doesNotContain("BytecodeVerification");
    }

    @Test
    void aMasterGrowsToHoldTheTasksThatItRuns() {
        oracle.conf.setInt("mapreduce.reduce.memory.mb", 2560);
        assertThat(counts().reducers(1).explain())
                .contains(IN_MASTER, "am.resource.mb = 2560", "-Xmx2048m")
                .doesNotContain("TieredStopAtLevel", "cpu-vcores");

        oracle.conf.set("millrace.driver.stage-size", "0");
        assertThat(union(5).explain()).contains(IN_MASTER, "am.resource.mb = 7680", "cpu-vcores = 3", "-Xmx6144m");
        oracle.conf.setInt("yarn.scheduler.maximum-allocation-vcores", 2);
        assertThat(union(5).explain()).contains(IN_MASTER, "am.resource.mb = 5120", "cpu-vcores = 2", "-Xmx4096m");
        oracle.conf.setInt("yarn.scheduler.maximum-allocation-mb", 4096);
        assertThat(union(5).explain()).contains(IN_MASTER, "am.resource.mb = 2560");
    }

    @ParameterizedTest
    @CsvSource({
        "mapreduce.job.ubertask.enable, false",
        "mapreduce.job.ubertask.maxbytes, 1",
        "mapreduce.job.encrypted-intermediate-data, true",
        "mapreduce.map.memory.mb, 9000",
        "yarn.app.mapreduce.am.resource.mb, 1024",
        "yarn.app.mapreduce.am.command-opts, -Xmx500m"
    })
    void aMasterRunsNoStageAgainstTheJobsOwnSettings(String key, String value) {
        oracle.conf.set("millrace.driver.stage-size", "0");
        assertThat(counts().explain()).contains(IN_MASTER);
        assertThat(counts().reducers(2).explain()).doesNotContain(IN_MASTER);
        assertThat(counts().splitSize(1 << 20).explain()).doesNotContain(IN_MASTER);

        oracle.conf.set(key, value);
        assertThat(counts().explain()).doesNotContain(IN_MASTER);
    }

    /** A stage with so many maps. */
    private SqlTemplate union(int parts) {
        String sql = IntStream.range(0, parts)
                .mapToObj(part -> "select k + " + part + " as k from small")
                .collect(Collectors.joining(" union all "));
        return Millrace.sql(oracle.conf, sql).table("small", table);
    }

    @Test
    void noContainerGetsASecondCollector() {
        for (String key : List.of(
                "mapreduce.map.java.opts",
                "mapred.child.java.opts",
                "yarn.app.mapreduce.am.command-opts",
                "mapreduce.reduce.env.JAVA_TOOL_OPTIONS")) {
            oracle.conf.set(key, "-XX:+UseZGC");
            assertThat(counts().reducers(2).explain()).as(key).doesNotContain("UseParallelGC", "UseSerialGC");
            oracle.conf.unset(key);
        }
    }

    private AggregateTemplate counts() {
        return Millrace.aggregate(oracle.conf, List.of(table)).by("k").aggregate("count(*)");
    }
}
