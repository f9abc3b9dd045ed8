package io.millrace.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.benchmarks.data.Size;
import io.millrace.benchmarks.data.SkewTables;
import io.millrace.benchmarks.race.Comparison;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.Outcome;
import io.millrace.benchmarks.race.Race;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class RaceTest {
    @Test
    void noticesAWrongResultAndAFailedProcess(@TempDir Path data, @TempDir Path scratch) throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/time")), "needs GNU time");
        Workload workload = Workload.of(
                        "copy", List.of(SkewTables.narrow(Size.TINY).facts()), MillraceCommand.of(), "from facts", 1)
                .with(Contender.MILLRACE, (work, trial) -> new ProcessBuilder("false"))
                .with(Contender.SPARK, DuckDbPeer.query("from facts where id > 0"))
                .without(Contender.MILLRACE_JAVA)
                .without(Contender.SPARK_WARM);

        Comparison comparison = new Race(Contender.OF_TEMPLATES, 2, 256, data, scratch).run(workload);

        Outcome right = comparison.outcomes().get(Contender.DUCKDB);
        assertThat(right.runs()).hasSize(2);
        assertThat(right.fingerprint().rows()).isEqualTo(1000);
        assertThat(right.peakResidentBytes()).isGreaterThan(10 << 20);
        assertThat(comparison.failed()).containsExactly(Contender.MILLRACE);
        assertThat(comparison.agrees()).isFalse();
        assertThat(scratch).isEmptyDirectory();
    }
}
