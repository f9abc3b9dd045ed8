package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a scheduler relies on: retries, failures that lose nothing, and records without secrets. */
class UnattendedTest extends CliFixture {
    @TempDir
    Path inputs;

    @Test
    void aRetriedAppendAddsItsRowsOnceThoughItsInputIsGone() throws IOException {
        String input =
                Files.writeString(inputs.resolve("in.csv"), "k,v\n1,a\n2,b\n").toString();
        succeed("convert", input, "-o", output, "--mode", "append", "--run-id", "monday");
        succeed("convert", input, "-o", output, "--mode", "append", "--run-id", "tuesday");
        Files.delete(Path.of(input));

        succeed("convert", "--run-id=monday", "--mode=append", input, "-o", output, "--reducers=2", "--report", report);
        assertThat(err.toString(UTF_8)).contains("already committed", "Nothing was written");
        assertThat(report().get("status").asText()).isEqualTo("succeeded");
        assertThat(report().get("rows_written").asLong()).isZero();

        String[] other = {"convert", input, "--where", "k = 1", "-o", output, "--mode", "append", "--run-id", "monday"};
        assertFails(2, "RUN_ID_REUSED", "other arguments", other);
        assertFails(2, "INVALID_OPTION", "--run-id", "convert", CUSTOMERS, "-o", output, "--run-id", "");
        succeed("aggregate", output, "--agg", "count(*) as n");
        assertThat(out.toString(UTF_8)).isEqualTo("n\n4\n");
    }

    @Test
    void aRetryAfterTheRejectsWereCommittedKeepsThemOnce() throws IOException {
        String input = Files.writeString(inputs.resolve("in.jsonl"), "{\"k\": 1}\nbroken\n")
                .toString();
        Path rejects = folder.resolve("rejects");
        String[] command = {
            "convert", input, "--max-bad-records=1", "--rejects=" + rejects, "-o", output, "--run-id=monday"
        };
        succeed(command);
        Files.move(Path.of(output), inputs.resolve("never-published"));
        succeed(command);
        assertThat(Path.of(output, "_SUCCESS")).exists();
        assertThat(rejects.toFile().list((parent, name) -> name.startsWith("part-")))
                .hasSize(1);
    }

    @Test
    void aFullDiskIsNamedAndLeavesTheOutputAsItWas() {
        assumeTrue(new File("/dev/full").exists());
        succeed("convert", CUSTOMERS, "-o", output);
        String[] overwrite = {
            "-Dfs.file.impl=" + FullDisk.class.getName(),
            "-Dfs.file.impl.disable.cache=true",
            "convert",
            ORDERS,
            "-o",
            output,
            "--mode=overwrite"
        };
        assertFails(1, "IO_ERROR", "(No space left on device). " + output + " is unchanged", overwrite);
    }

    /** Writes data files to the device that is always full. */
    public static final class FullDisk extends org.apache.hadoop.fs.LocalFileSystem {
        @Override
        public FSDataOutputStream create(org.apache.hadoop.fs.Path file, boolean overwrite) throws IOException {
            return file.getName().startsWith("part-")
                    ? new FSDataOutputStream(new FileOutputStream("/dev/full"), null)
                    : super.create(file, overwrite);
        }
    }

    @Test
    void secretsReachNoReportExplanationOrError() throws IOException {
        Path profile = Files.writeString(inputs.resolve("profile.yaml"), """
                hadoop:
                  fs.s3a.secret.key: hunter22
                  mapreduce.map.env: DB_PASSWORD=swordfish
                """);
        String secret = "--profile=" + profile;
        succeed("convert", CUSTOMERS, secret, "--explain");
        assertThat(out.toString(UTF_8)).contains("fs.s3a.secret.key").doesNotContain("hunter22", "swordfish");

        succeed("convert", CUSTOMERS, secret, "-o", output, "--report", report);
        assertThat(report().toString()).contains("fs.s3a.secret.key").doesNotContain("hunter22", "swordfish");

        for (String mistake : List.of("--catalog=/missing/hunter22", "--profile=/missing/hunter22.yaml")) {
            assertThat(run("-Ddb.password=hunter22", "convert", CUSTOMERS, mistake, "--verbose", "--report", report))
                    .isEqualTo(2);
            assertThat(err.toString(UTF_8) + report()).contains("<redacted>").doesNotContain("hunter22");
        }

        for (String command : List.of("schema", "histogram --by k", "convert --explain --profile=/hunter22.yaml")) {
            assertThat(run(("-Ddb.password=hunter22 " + command + " /missing/hunter22 --verbose").split(" ")))
                    .isEqualTo(2);
            assertThat(err.toString(UTF_8)).contains("<redacted>").doesNotContain("hunter22");
        }
    }
}
