package io.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.benchmarks.data.Size;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class UnchangedJobTest {
    private static final Timing TIMING = new Timing(1, 1, 1);

    @TempDir
    Path data;

    @TempDir
    Path scratch;

    @Test
    void theWordsOfUniqueKeysNeverRepeat() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/time")), "needs GNU time");

        Comparison comparison = new Race(List.of(Contender.HADOOP), 1, 512, data, scratch).run(job("unique-keys"));

        assertThat(comparison.outcomes().get(Contender.HADOOP).fingerprint().rows())
                .isEqualTo(10_000);
    }

    @Test
    void unsortedRowsFailTerasort() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/time")), "needs GNU time");
        UnchangedJob terasort = job("terasort");
        Trial trial = new Trial(data, scratch, 512);
        Files.move(terasort.prepare(data, scratch).get(0), trial.output());

        assertThatThrownBy(() -> terasort.inspect(Contender.MILLRACE, trial, TIMING))
                .isInstanceOf(Result.DisorderException.class)
                .hasMessageContaining("misorder");
    }

    @Test
    void theSameLinesInAnotherOrderAreAnotherResult() throws Exception {
        assertThat(fingerprint("a\t1\nb\t2\n"))
                .isEqualTo(fingerprint("a\t1\nb\t2\n"))
                .isNotEqualTo(fingerprint("b\t2\na\t1\n"));
    }

    private Fingerprint fingerprint(String output) throws Exception {
        Trial trial = new Trial(data, scratch, 512);
        Files.writeString(Files.createDirectories(trial.output()).resolve("part-r-00000"), output);
        return job("wordcount").inspect(Contender.MILLRACE, trial, TIMING).fingerprint();
    }

    private static UnchangedJob job(String name) {
        return new UnchangedJobs(Size.TINY, Map.of()).named(List.of(name)).get(0);
    }
}
