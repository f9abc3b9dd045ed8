package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tuning.Profile;
import io.millrace.tuning.SortBuffer;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ProfileCommandTest extends CliFixture {
    @Test
    void listsAndShowsTheShippedProfiles() {
        succeed("profile", "list");
        assertThat(out.toString(UTF_8).lines().map(line -> line.split(" ", 2)[0]))
                .containsExactlyElementsOf(Profile.shipped());

        succeed("profile", "show", "shuffle-heavy", "--as", "flags");
        assertThat(out.toString(UTF_8)).contains("-D mapreduce.reduce.memory.mb=4096");
        assertThat(err.toString(UTF_8)).contains("cannot carry the sort buffer");
    }

    @Test
    void checksAFileAndRefusesItBeforeAnyWork() throws IOException {
        succeed("profile", "check", write("spill: { buffer: 8m }"));

        String file = write("memory: { map-heap: 256m }\nspill: { buffer: 512m }");
        assertFails(2, "INVALID_PROFILE", "p.yaml, line 2", "profile", "check", file);
        assertFails(2, "INVALID_PROFILE", "256 MB", "sort", ORDERS, "--by", "amount", "-o", output, "--profile", file);
    }

    @Test
    void tunesATemplateWithTheSameResult() throws IOException {
        String file = write("tasks: { reducers: 3 }\nspill: { buffer: 2m, sorter: millrace, merge-factor: 5 }");
        succeed("sort", ORDERS, "--by", "amount", "--select", "amount", "--profile", "stock");
        String expected = out.toString(UTF_8);
        succeed(
                "sort",
                ORDERS,
                "--by",
                "amount",
                "--select",
                "amount",
                "--profile",
                file,
                "--report",
                report,
                "-Dmapreduce.task.io.sort.factor=9",
                "-Dmapreduce.map.tasks.speculative.execution=false");

        assertThat(out.toString(UTF_8)).isEqualTo(expected);
        assertThat(err.toString(UTF_8)).containsOnlyOnce("The key that it reads is mapreduce.map.speculative.");
        assertThat(report().at("/stages/0/tasks").findValuesAsText("type"))
                .filteredOn("reduce"::equals)
                .hasSize(3);
        assertThat(report().get("decisions").toString())
                .contains("io.sort.mb\",\"value\":\"2\",\"reason\":\"profile " + file + ", line 2")
                .contains("io.sort.factor\",\"value\":\"9\",\"reason\":\"set by the user")
                .contains(SortBuffer.class.getName());
    }

    private String write(String text) throws IOException {
        return Files.writeString(folder.resolve("p.yaml"), text).toString();
    }
}
