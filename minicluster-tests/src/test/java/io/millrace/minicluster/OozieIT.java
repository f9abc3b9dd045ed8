package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.example.TokenCheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.NodeList;

/** The example's workflow, under Oozie's own parser and launcher. */
@ExtendWith(SharedCluster.class)
class OozieIT {
    private static final Path EXAMPLE = Built.CHECKOUT.resolve("examples/oozie");
    private static final String DAY = "2024-03-01";

    private final MiniCluster cluster;

    @TempDir
    Path scratch;

    private String data;
    private OozieLauncher launcher;

    OozieIT(MiniCluster cluster) {
        this.cluster = cluster;
    }

    @BeforeEach
    void uploadInputs() throws IOException {
        data = cluster.hdfs().getUri() + "/shop/" + scratch.getFileName();
        upload(Built.ORDERS, "orders.parquet");
        upload(Built.CUSTOMERS, "customers.parquet");
        upload(Files.writeString(scratch.resolve("searches"), "tea cake tea\n"), "searches/day=" + DAY + "/log");
        launcher = new OozieLauncher(cluster, scratch);
    }

    @AfterEach
    void closeLauncher() {
        launcher.close();
    }

    @Test
    void ooziesParserTakesTheExampleAndRefusesBrokenCopies() throws Exception {
        String workflow = Files.readString(EXAMPLE.resolve("workflow.xml"));
        Files.writeString(scratch.resolve("astray.xml"), workflow.replace("<ok to=\"end\"", "<ok to=\"nowhere\""));
        Files.writeString(scratch.resolve("misspelt.xml"), workflow.replace("capture-output", "capture"));
        Files.writeString(
                scratch.resolve("bad-coordinator.xml"),
                Files.readString(EXAMPLE.resolve("coordinator.xml")).replace("app-path", "path"));
        Files.createDirectory(scratch.resolve("conf"));
        ProcessBuilder parser = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                OozieLauncher.JARS + "/*" + File.pathSeparator + Hadoop.NEWEST.classpath(),
                Built.CHECKOUT + "/minicluster-tests/src/test/resources/OozieParser.java",
                EXAMPLE + "/workflow.xml",
                EXAMPLE + "/coordinator.xml",
                "astray.xml",
                "misspelt.xml",
                "bad-coordinator.xml");

        Outcome outcome = Child.run(parser.directory(scratch.toFile()), scratch).succeeded();

        assertThat(outcome.out().lines().filter(line -> line.startsWith("verdict ")))
                .as(outcome.err())
                .containsExactly("verdict valid", "verdict valid", "verdict E0708", "verdict E0701", "verdict invalid");
    }

    @Test
    void theTemplatesActionPublishesItsDayAndCapturesItsRecord() throws Exception {
        List<String> args = new ArrayList<>(argumentsOf("revenue"));
        args.add("-Dmapreduce.job.tags=mine");

        Map<String, String> result =
                launcher.run(args, Map.of("mapreduce.job.priority", "HIGH", "millrace.history.dir", data + "/history"));

        List<String> expected = Duck.rows("select region, count(*), sum(amount) from " + Built.JOINED
                + " where placed = '" + DAY + "' group by region");
        assertThat(captured(result))
                .containsEntry("status", "succeeded")
                .containsEntry("rows_written", Integer.toString(expected.size()))
                .containsEntry("output", data + "/revenue/day=" + DAY);
        assertThat(Duck.rows("from "
                        + Duck.table(download("revenue").resolve("*.parquet"))
                                .replace("')", "', hive_partitioning = false)")))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(launcher.children()).singleElement().satisfies(job -> {
            assertThat(job.getApplicationTags()).contains("mine", "day=" + DAY);
            assertThat(result.get("externalChildIDs"))
                    .isEqualTo(job.getApplicationId().toString().replace("application", "job"));
        });
    }

    /** Hadoop's examples catch what {@code System.exit} throws under Oozie, and then exit with -1. */
    @Test
    void theJarsActionIsTunedAndEndsAtItsFirstExit() throws Exception {
        Path jar = Files.copy(Programs.EXAMPLES, scratch.resolve("hadoop-mapreduce-examples.jar"));
        List<String> args = new ArrayList<>(argumentsOf("search-terms"));
        args.add(1, "--report=" + scratch.resolve("run.json"));

        Map<String, String> result =
                launcher.run(args, Map.of("mapreduce.output.textoutputformat.separator", ":"), jar);

        assertThat(captured(result)).containsEntry("status", "succeeded").containsEntry("rows_written", "2");
        assertThat(download("search-terms").resolve("part-r-00000")).hasContent("cake:1\ntea:2\n");
        Programs.assertOurBufferRan(Programs.report(scratch).at("/stages/0"));
        assertThat(launcher.children()).hasSize(1);
    }

    @Test
    @Tag("full")
    void tasksGetTheLaunchersTokensAndAProgramKeepsItsStatus() throws Exception {
        List<String> args = List.of(
                "run", "drivers.jar", TokenCheck.class.getName(), data + "/searches/*", OozieLauncher.TOKEN.toString());

        Map<String, String> result = launcher.run(args, Map.of(), Programs.drivers(scratch));

        assertThat(error(result)).containsEntry("error.code", Integer.toString(TokenCheck.FOUND));
        assertThat(launcher.children())
                .as("tagged, though the program set tags of its own")
                .hasSize(1);
    }

    @Test
    void wrongUsageIsTheErrorCode() throws Exception {
        Map<String, String> result = launcher.run(List.of("convert", data + "/missing"), Map.of());

        assertThat(error(result)).containsEntry("error.code", "2");
        assertThat(launcher.stderr()).contains("PATH_NOT_FOUND");
    }

    @Test
    @Tag("full")
    void aFailureThatMayPassIsTheErrorMessage() throws Exception {
        Map<String, String> result = launcher.run(argumentsOf("revenue"), Map.of("mapreduce.job.queuename", "closed"));

        assertThat(error(result)).containsEntry("error.code", "0");
        assertThat(error(result).getProperty("error.reason")).contains("unknown queue: closed");
    }

    private Properties captured(Map<String, String> result) throws IOException {
        assertThat(result).as(launcher.stderr()).containsEntry("final.status", "SUCCEEDED");
        return OozieLauncher.properties(result.get("output.properties"));
    }

    private Properties error(Map<String, String> result) throws IOException {
        assertThat(result).as(launcher.stderr()).containsEntry("final.status", "FAILED");
        return OozieLauncher.properties(result.get("error.properties"));
    }

    private List<String> argumentsOf(String action) throws Exception {
        NodeList args = (NodeList) XPathFactory.newInstance()
                .newXPath()
                .evaluate(
                        "//action[@name='" + action + "']/java[main-class='io.millrace.cli.Main']/arg",
                        DocumentBuilderFactory.newInstance()
                                .newDocumentBuilder()
                                .parse(EXAMPLE.resolve("workflow.xml").toFile()),
                        XPathConstants.NODESET);
        return IntStream.range(0, args.getLength())
                .mapToObj(i ->
                        args.item(i).getTextContent().replace("${data}", data).replace("${day}", DAY))
                .toList();
    }

    private void upload(Path file, String name) throws IOException {
        cluster.upload(file, new org.apache.hadoop.fs.Path(data, name));
    }

    private Path download(String table) throws IOException {
        Path local = scratch.resolve(table);
        cluster.hdfs()
                .copyToLocalFile(
                        new org.apache.hadoop.fs.Path(data, table + "/day=" + DAY),
                        new org.apache.hadoop.fs.Path(local.toUri()));
        return local;
    }
}
