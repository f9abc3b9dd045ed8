package io.millrace.benchmarks.unchanged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.process.Trial;
import io.millrace.benchmarks.race.Comparison;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Race;
import io.millrace.benchmarks.result.Fingerprint;
import io.millrace.benchmarks.result.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@Tag("slow")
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
        assertThat(fingerprint("wordcount", "a\t1\nb\t2\n"))
                .isEqualTo(fingerprint("wordcount", "a\t1\nb\t2\n"))
                .isNotEqualTo(fingerprint("wordcount", "b\t2\na\t1\n"));
    }

    @Test
    void grepMayListEqualCountsInAnyOrder() throws Exception {
        assertThat(fingerprint("grep", "2\tc\n1\ta\n1\tb\n"))
                .isEqualTo(fingerprint("grep", "2\tc\n1\tb\n1\ta\n"))
                .isNotEqualTo(fingerprint("grep", "1\ta\n1\tb\n2\tc\n"));
    }

    private Fingerprint fingerprint(String job, String output) throws Exception {
        Trial trial = new Trial(data, scratch, 512);
        Files.writeString(Files.createDirectories(trial.output()).resolve("part-r-00000"), output);
        return job(job).inspect(Contender.MILLRACE, trial, TIMING).fingerprint();
    }

    private static UnchangedJob job(String name) {
        return new UnchangedJobs(Size.TINY, Map.of()).named(List.of(name)).get(0);
    }
}
