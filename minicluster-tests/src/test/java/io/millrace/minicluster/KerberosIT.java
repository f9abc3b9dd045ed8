package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Containers have no Kerberos ticket, so they reach a file system only with a token that the client has fetched. */
class KerberosIT {
    @TempDir
    Path scratch;

    /** The join is a broadcast, as Hadoop's secured shuffle needs its native library. */
    @Test
    void tasksReadASecondFileSystem() throws Exception {
        Path secured = Files.createDirectory(scratch.resolve("secured"));
        Path ready = secured.resolve(SecuredCluster.READY);
        try (Child cluster = Child.start(clusterIn(secured), scratch)) {
            Child.await(
                    "the secured cluster",
                    () -> Files.exists(ready) || !cluster.process().isAlive());
            assertThat(ready).as(Files.readString(cluster.err())).exists();
            ProcessBuilder join = Hadoop.NEWEST.jar(
                    secured.resolve("first/conf"),
                    scratch,
                    ClusterFixture.REAL_CONTAINERS,
                    "join",
                    Files.readString(ready) + "/orders.parquet",
                    "/customers.parquet",
                    "--on=customer_id",
                    "--strategy=broadcast",
                    "--select=order_id, region");
            join.command().add(1, "-Djava.security.krb5.conf=" + secured.resolve(SecuredCluster.KRB5_CONF));
            join.environment().put("KRB5CCNAME", scratch.resolve("no-tickets").toString());

            Outcome anonymous = Child.run(join, scratch);
            assertThat(anonymous.status()).isEqualTo(1);
            assertThat(anonymous.err()).contains("KERBEROS");

            join.environment().put("KRB5PRINCIPAL", SecuredCluster.PRINCIPAL);
            join.environment()
                    .put("KRB5KEYTAB", secured.resolve(SecuredCluster.KEYTAB).toString());
            assertJoinsInOneJob(join);

            join.command().remove(ClusterFixture.REAL_CONTAINERS);
            assertJoinsInOneJob(join);
        }
    }

    private void assertJoinsInOneJob(ProcessBuilder join) throws Exception {
        Outcome outcome = Child.run(join, scratch).succeeded();
        assertThat(MiniCluster.APPLICATION.matcher(outcome.err()).results()).hasSize(1);
        assertThat(outcome.out().lines().skip(1).sorted().toList())
                .isEqualTo(Duck.rows("select order_id, region from " + Built.JOINED).stream()
                        .sorted()
                        .toList());
    }

    private static ProcessBuilder clusterIn(Path folder) {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-Xmx1g"));
        Collections.addAll(command, Hadoop.QUICK_JVM.split(" "));
        Collections.addAll(command, "-Dmillrace.checkout=" + Built.CHECKOUT, "-Djava.io.tmpdir=" + folder);
        Collections.addAll(command, "-cp", System.getProperty("java.class.path"));
        Collections.addAll(command, SecuredCluster.class.getName(), folder.toString());
        return new ProcessBuilder(command).directory(folder.toFile());
    }
}
