package io.millrace.benchmarks.unchanged;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.race.Comparison;
import io.millrace.benchmarks.race.Contender;
import io.millrace.benchmarks.race.MarkdownReportTest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BufferReportTest {
    private static final List<Contender> POINTS = Contender.MILLRACE.withBuffers(List.of(8, 32, 128));

    @Test
    void measuresAutoAgainstTheFastestPointThatFinished() {
        Comparison comparison = new Comparison(
                "a",
                Map.of(
                        Contender.MILLRACE,
                        MarkdownReportTest.outcome("7", 5),
                        POINTS.get(1),
                        MarkdownReportTest.outcome("7", 6),
                        POINTS.get(2),
                        MarkdownReportTest.outcome("7", 4)),
                Set.of(POINTS.get(0)));

        assertThat(new BufferReport(POINTS, List.of(comparison)).againstAuto())
                .contains("| a | failed | 6.00 | 4.00 | 128 MB | 5.00 | 1.25 | 1,000 rows, agree |");
    }
}
