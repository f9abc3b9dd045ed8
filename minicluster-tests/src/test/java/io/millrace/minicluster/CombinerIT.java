package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.example.WithoutCombiners;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Combiners for an unchanged jar: the command, and {@code run} on YARN. */
@ExtendWith(SharedCluster.class)
class CombinerIT {
    private static final String PROGRAM = WithoutCombiners.class.getName();

    @TempDir
    Path scratch;

    @Test
    void jobsOfBothApisGetTheirsInContainers(MiniCluster cluster) throws Exception {
        Path jar = Programs.drivers(scratch);
        Path words = Files.writeString(scratch.resolve("words"), Programs.words(200));
        String folder = "/combiner/" + scratch.getFileName();
        cluster.upload(words, new org.apache.hadoop.fs.Path(folder, "words"));
        Child.run(Hadoop.NEWEST.jar(jar, scratch, scratch, PROGRAM, "words", "expected"), scratch)
                .succeeded();

        Child.run(
                        Hadoop.NEWEST.jar(
                                cluster.confFolder(),
                                scratch,
                                "run",
                                "--report",
                                "run.json",
                                "-Dmapreduce.job.ubertask.enable=true",
                                jar.toString(),
                                PROGRAM,
                                folder + "/words",
                                folder + "/out"),
                        scratch)
                .succeeded();

        for (String part : List.of("frequent/part-r-00000", "count/part-r-00000", "old/part-00000")) {
            try (InputStream in = cluster.hdfs().open(new org.apache.hadoop.fs.Path(folder, "out/" + part))) {
                assertThat(scratch.resolve("expected").resolve(part))
                        .isNotEmptyFile()
                        .hasBinaryContent(in.readAllBytes());
            }
        }
        assertThat(Programs.report(scratch).get("stages"))
                .extracting(stage ->
                        stage.at("/counters/MAP_OUTPUT_RECORDS") + " " + stage.at("/counters/REDUCE_INPUT_RECORDS"))
                .containsExactly("20100 200", "20100 20100", "20100 200");
    }

    @Test
    void theCommandGivesTheVerdict() throws Exception {
        Programs.drivers(scratch);
        assertThat(combiner(PROGRAM + ".Frequent").succeeded().out()).startsWith("combinable: line ");
        assertThat(combiner(PROGRAM + "$Count").succeeded().out())
                .matches("not-combinable: line \\d+ counts the values\n");
        Outcome unknown = combiner("Frequent");
        assertThat(unknown.status()).isEqualTo(2);
        assertThat(unknown.err()).contains("has no class Frequent");
    }

    private Outcome combiner(String reducer) throws Exception {
        return Child.run(Hadoop.NEWEST.jar(scratch, scratch, "combiner", "drivers.jar", reducer), scratch);
    }
}
