package io.millrace.minicluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.example.Disturber;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every template is exact when each task races a copy, and its reducers fetch from different attempts of a map. */
@Tag("full")
@ExtendWith(SharedCluster.class)
class RacingAttemptsIT {
    private static final String ORDERS = "/racing/orders";
    private static final String CUSTOMERS = "/racing/customers.parquet";
    private static final String WORDS = "/racing/words";
    private static final String TWICE = "(from %1$s union all from %1$s)".formatted(Duck.table(Built.ORDERS));
    private static final String JOINED = TWICE + " l %s join " + Duck.table(Built.CUSTOMERS) + " r using (customer_id)";

    private static MiniCluster cluster;

    @TempDir
    java.nio.file.Path scratch;

    @BeforeAll
    static void upload(MiniCluster shared) throws IOException {
        cluster = shared;
        cluster.upload(Built.CUSTOMERS, new Path(CUSTOMERS));
        for (String name : List.of("a", "b")) {
            cluster.upload(Built.ORDERS, new Path(ORDERS, name + ".parquet"));
            try (OutputStream out = cluster.hdfs().create(new Path(WORDS, name + ".txt"))) {
                out.write(Programs.words(300).getBytes(UTF_8));
            }
        }
    }

    static Stream<Arguments> templates() {
        String join = "join|" + ORDERS + "|" + CUSTOMERS + "|--on|customer_id|";
        return Stream.of(
                Arguments.of(
                        join + "--type|full|--strategy|skew|--select|order_id, amount, region|--reducers|2",
                        "select order_id, amount, region from " + JOINED.formatted("full")),
                Arguments.of("sort|" + ORDERS + "|--by|status|--reducers|2", "select * from " + TWICE),
                Arguments.of(
                        "aggregate|" + ORDERS + "|--by|customer_id|--agg|count(*) as n, sum(amount) as s|--reducers|2",
                        "select customer_id, count(*), sum(amount) from " + TWICE + " group by all"),
                Arguments.of(
                        "top|" + ORDERS + "|--by|order_id|--limit|4|--per|customer_id|--reducers|2",
                        "select * from " + TWICE
                                + " qualify row_number() over (partition by customer_id order by order_id) <= 4"),
                Arguments.of("dedup|" + ORDERS + "|--reducers|2", "select distinct * from " + TWICE),
                Arguments.of("wordcount|" + WORDS + "|--reducers|2", "select 'w' || n, 2 * n from range(1, 301) t(n)"),
                Arguments.of("convert|" + ORDERS, "select * from " + TWICE),
                Arguments.of(
                        join + "--strategy|broadcast|--by|region|--agg|sum(amount) as s|--reducers|2",
                        "select region, sum(amount) from " + JOINED.formatted("") + " group by all"));
    }

    @ParameterizedTest
    @MethodSource("templates")
    void isExact(String template, String expected) throws Exception {
        Path output = new Path("/racing/" + scratch.getFileName());
        String input = template.contains(WORDS) ? WORDS + "/a.txt" : ORDERS + "/a.parquet";
        long fileBytes = cluster.hdfs().getFileStatus(new Path(input)).getLen();
        ProcessBuilder command = Hadoop.NEWEST.jar(
                cluster.confFolder(),
                scratch,
                "-Dtmpjars=" + Programs.drivers(scratch).toUri(),
                "-D" + MRJobConfig.MR_AM_JOB_SPECULATOR + "=" + Disturber.class.getName(),
                "-Dmapreduce.job.ubertask.enable=false",
                "-Dmapreduce.job.reduce.slowstart.completedmaps=1",
                "-Dmapreduce.input.fileinputformat.split.maxsize=" + fileBytes);
        Collections.addAll(command.command(), template.split("\\|", -1));
        Collections.addAll(command.command(), "-o", output.toString(), "--report", "run.json");
        command.environment().put("MILLRACE_HOME", scratch.toString());

        Child.run(command, scratch).succeeded();

        cluster.hdfs().copyToLocalFile(output, new Path(scratch.resolve("out").toUri()));
        String written = Duck.table(scratch.resolve("out/*.parquet"));
        assertThat(Duck.rows("select * from " + written + " order by all"))
                .isNotEmpty()
                .isEqualTo(Duck.rows("select * from (" + expected + ") order by all"));
        if (template.startsWith("sort")) {
            assertThat(Duck.rows("select status from " + written)).isSorted();
        }
        assertDisturbed(Programs.report(scratch).at("/stages/0"), template.contains("--reducers"));
    }

    private static void assertDisturbed(JsonNode stage, boolean shuffles) {
        long maps = stage.get("tasks").findValuesAsText("type").stream()
                .filter("map"::equals)
                .count();
        JsonNode counters = stage.get("counters");
        assertThat(counters.path("TOTAL_LAUNCHED_MAPS").asLong()).isGreaterThan(shuffles ? maps + 1 : maps);
        if (shuffles) {
            for (Disturber.Count count : Disturber.Count.values()) {
                assertThat(counters.path(count.name()).asLong())
                        .as(counters.toString())
                        .isPositive();
            }
        }
    }
}
