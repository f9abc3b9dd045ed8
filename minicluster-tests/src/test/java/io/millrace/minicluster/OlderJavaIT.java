package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** A real JVM older than 17, with a Hadoop that runs on it. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = OlderJavaIT.HOME, matches = ".+", disabledReason = ".ci/full installs one")
class OlderJavaIT {
    static final String HOME = "MILLRACE_OLD_JAVA_HOME";

    private static final String ADVICE = "install Java 17 on the nodes and name its folder as java-home in a profile.";

    @TempDir
    static Path scratch;

    private static ClusterProcess cluster;

    private final String home = System.getenv(HOME);

    @BeforeAll
    static void startCluster() throws Exception {
        cluster = new ClusterProcess(Hadoop.OLDEST, scratch);
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @Test
    void theClientSaysOneSentence(@TempDir Path folder) throws Exception {
        ProcessBuilder hadoopJar = Hadoop.OLDEST.jar(folder, folder, "--version");
        hadoopJar.command().set(0, home + "/bin/java");
        ProcessBuilder script = Built.script(Built.install(folder).resolve("bin/millrace"), folder, "convert", "in");
        script.environment().put("JAVA_HOME", home);

        for (ProcessBuilder command : List.of(hadoopJar, script)) {
            Outcome outcome = Child.run(command, folder);

            assertThat(outcome.status()).isEqualTo(1);
            assertThat(outcome.err()).hasLineCount(1).contains("point JAVA_HOME at Java 17 or later");
        }
    }

    @Test
    void anApplicationMasterGetsTheAdvice() throws Exception {
        Path profile = Files.writeString(scratch.resolve("old.yaml"), "extends: auto\njava-home: " + home + "\n");

        assertAdvises(cluster.millrace("convert", "/in/customers.parquet", "--profile=" + profile, "-o", "/out"));
        assertAdvises(cluster.millrace(
                "run", "--profile=" + profile, Programs.EXAMPLES.toString(), "wordcount", "/in/words", "/counts"));
    }

    @Test
    void aTaskGetsTheAdvice() throws Exception {
        assertAdvises(cluster.millrace(
                "convert",
                "/in/customers.parquet",
                "-Dmapreduce.map.env.JAVA_HOME=" + home,
                "-Dmapreduce.map.maxattempts=1",
                "-o",
                "/out"));
    }

    private static void assertAdvises(ProcessBuilder command) throws Exception {
        Outcome outcome = Child.run(command, scratch);

        assertThat(outcome.status()).as(outcome.err()).isEqualTo(1);
        assertThat(outcome.err()).containsOnlyOnce(ADVICE).doesNotContain("\tat ");
    }
}
