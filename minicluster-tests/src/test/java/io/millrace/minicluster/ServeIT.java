package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.auth2.BearerCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code hadoop jar millrace.jar serve} on YARN, with its tables and results on HDFS. */
@Tag("full")
@ExtendWith(SharedCluster.class)
class ServeIT {
    private static final Pattern PORT = Pattern.compile("127\\.0\\.0\\.1:(\\d+)/");
    /** Its result is too large to be held in memory. */
    private static final String QUERY =
            "select order_id, repeat(status, 20) as statuses from %s order by order_id desc";

    @Test
    void servesWhatAJobWroteToHdfs(MiniCluster cluster, @TempDir java.nio.file.Path scratch) throws Exception {
        cluster.hdfs().copyFromLocalFile(new Path(Built.ORDERS.toUri()), new Path("/serve/orders.parquet"));
        java.nio.file.Path catalog =
                Files.writeString(scratch.resolve("catalog.yaml"), "tables: {orders: orders.parquet}");
        cluster.hdfs().copyFromLocalFile(new Path(catalog.toUri()), new Path("/serve/catalog.yaml"));
        java.nio.file.Path token = scratch.resolve("token");
        ProcessBuilder command = Hadoop.NEWEST.jar(
                cluster.confFolder(),
                scratch,
                "-Dmillrace.driver.stage-size=0",
                "serve",
                "--catalog=/serve/catalog.yaml",
                "--port=0",
                "--token-file=" + token);
        command.command().add(1, "--add-opens=java.base/java.nio=ALL-UNNAMED");

        try (Child server = Child.start(command, scratch)) {
            Child.await(
                    "the server",
                    () -> !server.process().isAlive()
                            || PORT.matcher(Files.readString(server.err())).find());
            Matcher port = PORT.matcher(Files.readString(server.err()));
            assertThat(port.find()).as(Files.readString(server.err())).isTrue();

            List<String> rows = fetch(
                    Integer.parseInt(port.group(1)), Files.readString(token).strip());

            assertThat(rows).isEqualTo(Duck.rows(QUERY.formatted(Duck.table(Built.ORDERS))));
            assertThat(cluster.applications()).anyMatch(job -> job.getName().startsWith("millrace serve (stage"));
            assertThat(cluster.hdfs().globStatus(new Path(".millrace/results/*/rows/part-*.arrow")))
                    .isNotEmpty();

            int applications = cluster.applications().size();
            Child.await("the warm-up", () -> Files.readString(server.err()).matches("(?s).*(Warmed|warming) up.*"));
            assertThat(Files.readString(server.err())).contains("Warmed up.");
            assertThat(cluster.applications()).hasSize(applications);
        }
    }

    private static List<String> fetch(int port, String token) throws Exception {
        CallOption bearer = new CredentialCallOption(new BearerCredentialWriter(token));
        List<String> rows = new ArrayList<>();
        try (RootAllocator allocator = new RootAllocator();
                FlightSqlClient client =
                        new FlightSqlClient(FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", port))
                                .build())) {
            for (FlightEndpoint endpoint :
                    client.execute(QUERY.formatted("orders"), bearer).getEndpoints()) {
                try (FlightStream stream = client.getStream(endpoint.getTicket(), bearer)) {
                    while (stream.next()) {
                        VectorSchemaRoot batch = stream.getRoot();
                        for (int row = 0; row < batch.getRowCount(); row++) {
                            rows.add(batch.getVector(0).getObject(row) + ","
                                    + batch.getVector(1).getObject(row));
                        }
                    }
                }
            }
        }
        return rows;
    }
}
