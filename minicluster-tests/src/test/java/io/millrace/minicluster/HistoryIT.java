package io.millrace.minicluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A history on HDFS, fed by Millrace's runs and by the files that YARN writes for jobs which never met Millrace. */
class HistoryIT extends ClusterFixture {

    @BeforeEach
    void writeInput() throws IOException {
        try (OutputStream out = cluster.hdfs().create(new Path(folder, "words"))) {
            out.write(Programs.words(200).getBytes(UTF_8));
        }
    }

    @Test
    void aStockJobIsFoundByItsIdAndImportedOnce() throws Exception {
        String jobId = jobIn(stock(
                        Programs.EXAMPLES,
                        "wordcount",
                        REAL_CONTAINERS,
                        "-Dmapreduce.job.tags=team=ads",
                        "-Dshop.db.password=hunter22",
                        folder + "/words",
                        folder + "/out")
                .succeeded());

        JsonNode found = show(jobId.replace("job", "application"));
        assertThat(found.at("/tags/team").asText()).isEqualTo("ads");
        assertThat(found.get("rows_written").asLong()).isEqualTo(200);
        assertThat(found.at("/stages/0/attempts"))
                .extracting(attempt -> attempt.get("type").asText() + " "
                        + attempt.get("status").asText())
                .containsExactly("map succeeded", "reduce succeeded");
        assertThat(found.toString()).doesNotContain("hunter22");

        String files = "/staging/history/{done_intermediate/*,done/*/*/*/*}/" + jobId + "*";
        assertThat(millrace("history", "import", files).err()).contains("Added 1 job;");
        assertThat(millrace("history", "import", files).err()).contains("Added 0 jobs; 1 already");
        FileStatus summary = cluster.hdfs().getFileStatus(new Path(folder, "kept/" + jobId + ".jsonl"));
        assertThat(summary.getPermission()).hasToString("rw-------");
        assertThat(cluster.hdfs().getFileStatus(new Path(folder, "kept")).getPermission())
                .hasToString("rwx------");
    }

    @Test
    void aFailedRunHasItsAttemptsFromAFileInJson() throws Exception {
        Outcome failed = Child.run(
                command(
                        "run",
                        "-Dmapreduce.jobhistory.jhist.format=json",
                        "-Dmapreduce.map.maxattempts=2",
                        "-Dmapreduce.job.maps=1",
                        REAL_CONTAINERS,
                        Programs.STREAMING.toString(),
                        "-input",
                        folder + "/words",
                        "-output",
                        folder + "/out",
                        "-mapper",
                        "/bin/false",
                        "-numReduceTasks",
                        "0"),
                scratch);
        assertThat(failed.status()).as(failed.err()).isNotZero();

        JsonNode run = show("last");

        assertThat(run.get("status").asText()).isEqualTo("failed");
        assertThat(run.at("/stages/0/attempts")).hasSize(2).allSatisfy(attempt -> {
            assertThat(attempt.get("status").asText()).isEqualTo("failed");
            assertThat(attempt.get("copy").asBoolean()).isFalse();
            assertThat(attempt.get("host").asText()).isNotEmpty();
            assertThat(attempt.get("note").asText()).contains("subprocess failed");
        });
        assertThat(run.at("/stages/0/setup/input/files").asInt()).isOne();
    }

    @Test
    @Tag("full")
    void importCompletesATemplatesRunInsteadOfAddingItsJob() throws Exception {
        String jobId = jobIn(millrace("wordcount", folder + "/words", "--reducers", "2", "-o", folder + "/out"));

        String files = "/staging/history/{done_intermediate/*,done/*/*/*/*}/" + jobId + "*";
        assertThat(millrace("history", "import", files).err()).contains("Added 0 jobs; 1 already");

        FileStatus[] records = cluster.hdfs().listStatus(new Path(folder, "kept/_records"));
        assertThat(records).hasSize(1);
        try (InputStream in = cluster.hdfs().open(records[0].getPath())) {
            assertThat(new ObjectMapper().readTree(in).at("/stages/0/attempts")).hasSize(3);
        }
    }

    private static String jobIn(Outcome outcome) {
        Matcher id = Pattern.compile("(?:job|application)(_\\d+_\\d+)").matcher(outcome.err());
        assertThat(id.find()).as(outcome.err()).isTrue();
        return "job" + id.group(1);
    }

    private JsonNode show(String run) throws Exception {
        Outcome shown = millrace("history", "show", run, "--json");
        assertThat(shown.err()).doesNotContain("Warning");
        return new ObjectMapper().readTree(shown.out());
    }

    private Outcome stock(java.nio.file.Path jar, String... args) throws Exception {
        return Child.run(Hadoop.NEWEST.jar(jar, cluster.confFolder(), scratch, args), scratch);
    }

    private Outcome millrace(String... args) throws Exception {
        return Child.run(command(args), scratch).succeeded();
    }

    private ProcessBuilder command(String... args) throws IOException {
        ProcessBuilder command = hadoopJar("-Dmillrace.history.dir=" + folder + "/kept");
        Collections.addAll(command.command(), args);
        return command;
    }
}
