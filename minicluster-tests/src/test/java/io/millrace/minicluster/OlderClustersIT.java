package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Client, daemons and containers of the older releases, on Java 17 and with no JVM option from the site. */
@Tag("full")
class OlderClustersIT {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource({"OLDEST, 3.3.6", "MIDDLE, 3.4.2"})
    void joinsAndRunsAJar(Hadoop hadoop, String version) throws Exception {
        try (ClusterProcess cluster = new ClusterProcess(hadoop, scratch)) {
            assertThat(cluster.version()).isEqualTo(version);

            ProcessBuilder join = cluster.millrace(
                    "join",
                    "/in/orders.parquet",
                    "/in/customers.parquet",
                    "--on=customer_id",
                    "--strategy=skew",
                    "--reducers=2",
                    "--codec=zstd",
                    "-o",
                    "/joined");
            assertThat(Child.run(join, scratch).succeeded().err()).containsPattern(MiniCluster.APPLICATION);
            Built.assertHoldsJoinedRows(cluster.download("joined"));

            ProcessBuilder run = cluster.millrace(
                    "run", "--report=run.json", Programs.EXAMPLES.toString(), "wordcount", "/in/words", "/counts");
            assertThat(Child.run(run, scratch).succeeded().err()).containsPattern(MiniCluster.APPLICATION);
            assertThat(cluster.download("counts").resolve("part-r-00000")).hasContent("cake\t1\ntea\t2\n");
            Programs.assertOurBufferRan(Programs.report(scratch).at("/stages/0"));
        }
    }
}
