package io.millrace.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.RunRecord;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class OozieTest {
    @Test
    void onlyWhatDepartsFromTheSiteCountsAsTheActionsChoice() throws IOException {
        Configuration site = new Configuration(false);
        site.set("mapreduce.task.io.sort.mb", "200");
        site.set("mapreduce.map.memory.mb", "2048");
        Configuration server = new Configuration(false);
        server.set("mapreduce.task.io.sort.mb", "100", "mapred-default.xml");
        server.set("mapreduce.map.memory.mb", "2048");
        server.set("mapreduce.job.queuename", "${team}-etl");
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        server.writeXml(file);
        Configuration action = new Configuration(false);
        action.addResource(new ByteArrayInputStream(file.toByteArray()), "action.xml");

        assertThat(OozieConfiguration.departures(action, site))
                .containsExactly(Map.entry("mapreduce.job.queuename", "${team}-etl"));
    }

    @Test
    void capturedOutputStaysWithinOoziesLimit() throws IOException {
        assertThat(captured(2)).containsEntry("partitions_written", "city=Tromsø 0,city=Tromsø 1");
        assertThat(captured(1000))
                .containsEntry("partition_count", "1000")
                .containsEntry("output", "/out")
                .doesNotContainKey("partitions_written");
    }

    private static Properties captured(int partitions) throws IOException {
        List<String> names =
                IntStream.range(0, partitions).mapToObj(i -> "city=Tromsø " + i).toList();
        byte[] bytes = OozieOutput.captured(new RunRecord(
                "id",
                "name",
                RunRecord.Status.SUCCEEDED,
                Instant.EPOCH,
                1,
                Map.of(),
                "/out",
                5,
                0,
                names,
                List.of(),
                List.of(),
                null,
                null,
                null));
        assertThat(bytes.length).isLessThanOrEqualTo(2048);
        Properties values = new Properties();
        values.load(new ByteArrayInputStream(bytes));
        return values;
    }
}
