package io.millrace.minicluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** A Delta table on HDFS, under the oldest Hadoop's libraries and in containers that have no Delta Kernel. */
class DeltaIT extends ClusterFixture {
    private static final String TABLE = "/delta/orders";
    private static final String LOCAL = "-Dmapreduce.framework.name=local";

    @Test
    void containersClusterAFileWithDeletedRows() throws Exception {
        millrace(Hadoop.OLDEST, LOCAL, "convert", Built.ORDERS.toUri().toString(), "--format", "delta", "-o", TABLE);
        deleteFirstRowsAndCheckpointEachVersion(1000);

        Outcome optimized = millrace(
                Hadoop.NEWEST,
                REAL_CONTAINERS,
                "optimize",
                TABLE,
                "--zorder",
                "customer_id,amount",
                "--target-size",
                "30k");
        assertThat(optimized.err()).contains("application_", "Replaced 1 file").doesNotContain("Warning");
        assertThat(cluster.hdfs().delete(commit(0), false))
                .as("leaves only the checkpoint to define the table")
                .isTrue();

        Outcome read = millrace(
                Hadoop.OLDEST, LOCAL, "aggregate", TABLE, "--agg", "count(*) as n", "--agg", "min(order_id) as first");
        assertThat(read.out()).isEqualTo("n,first\n19000,1001\n");
    }

    private void deleteFirstRowsAndCheckpointEachVersion(int rows) throws IOException {
        Roaring64NavigableMap positions = new Roaring64NavigableMap();
        positions.addRange(0, rows);
        ByteArrayOutputStream bitmap = new ByteArrayOutputStream();
        DataOutputStream data = new DataOutputStream(bitmap);
        data.writeInt(Integer.reverseBytes(1681511377));
        positions.serializePortable(data);
        String vector = "'deletionVector':{'storageType':'i','pathOrInlineDv':'%s','sizeInBytes':%d,'cardinality':%d},"
                .formatted(Base85Codec.encodeBytes(bitmap.toByteArray()), bitmap.size(), rows);
        String created;
        try (InputStream in = cluster.hdfs().open(commit(0))) {
            created = new String(in.readAllBytes(), UTF_8);
        }
        String add = created.lines()
                .filter(line -> line.startsWith("{\"add\""))
                .findAny()
                .orElseThrow();
        String changed = created.replace(quoted("{'add':{"), quoted("{'add':{" + vector))
                .replace(quoted("'configuration':{}"), quoted("'configuration':{'delta.checkpointInterval':'1'}"))
                .replace(
                        quoted("1,'minWriterVersion':2"),
                        quoted(
                                "3,'minWriterVersion':7,'readerFeatures':['deletionVectors'],'writerFeatures':['deletionVectors']"));
        try (OutputStream out = cluster.hdfs().create(commit(1))) {
            out.write((changed + add.replace("\"add\"", "\"remove\"") + "\n").getBytes(UTF_8));
        }
    }

    private static String quoted(String json) {
        return json.replace('\'', '"');
    }

    private static Path commit(int version) {
        return new Path(TABLE, "_delta_log/%020d.json".formatted(version));
    }

    private Outcome millrace(Hadoop hadoop, String... args) throws Exception {
        return Child.run(hadoop.jar(cluster.confFolder(), scratch, args), scratch)
                .succeeded();
    }
}
