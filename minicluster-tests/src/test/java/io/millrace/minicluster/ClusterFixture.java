package io.millrace.minicluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The shared cluster with the example's tables on it, and for each test an empty folder there and one here. */
@ExtendWith(SharedCluster.class)
abstract class ClusterFixture {
    static final String ORDERS = "/example/orders.parquet";
    static final String CUSTOMERS = "/example/customers.parquet";
    static final String REAL_CONTAINERS = "-Dmapreduce.job.ubertask.enable=false";

    MiniCluster cluster;
    Path folder;

    @TempDir
    java.nio.file.Path scratch;

    @BeforeAll
    static void uploadExample(MiniCluster shared) throws IOException {
        if (!shared.hdfs().exists(new Path(ORDERS))) {
            shared.upload(Built.CUSTOMERS, new Path(CUSTOMERS));
            shared.upload(Built.ORDERS, new Path(ORDERS));
        }
    }

    @BeforeEach
    void makeFolder(MiniCluster shared) throws IOException {
        cluster = shared;
        folder = new Path("/results", scratch.getFileName().toString());
        cluster.hdfs().mkdirs(folder);
    }

    /** Copies a file or folder of this name from the local folder to that on HDFS. */
    void upload(String name) throws IOException {
        cluster.upload(scratch.resolve(name), new Path(folder, name));
    }

    ProcessBuilder hadoopJar(String... args) throws IOException {
        return Hadoop.NEWEST.jar(cluster.confFolder(), scratch, args);
    }

    /** What {@code --report run.json} wrote. */
    JsonNode report() throws IOException {
        return Programs.report(scratch);
    }
}
