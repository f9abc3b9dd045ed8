package io.millrace.benchmarks.race;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.process.Timing;
import io.millrace.benchmarks.result.Fingerprint;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

public class MarkdownReportTest {
    private static final List<Contender> CONTENDERS = List.of(Contender.MILLRACE, Contender.SPARK);

    @Test
    void showsMediansRatiosAndTheirGeometricMean() {
        assertThat(render(
                        comparison("a", outcome("7", 9, 1, 2), outcome("7", 4)),
                        comparison("b", outcome("7", 1), outcome("7", 8))))
                .contains("| a | 2.00 | 4.00 | 2.00 | 1,000 rows, agree |", "| Geometric mean |  |  | 4.00 |  |");
    }

    @Test
    void aDifferentResultEarnsNoRatioAndNoMean() {
        assertThat(render(
                        comparison("a", outcome("7", 2), outcome("8", 4)),
                        comparison("b", outcome("7", 1), outcome("7", 8))))
                .contains("| a | 2.00 | 4.00 |  | DIFFER |", "| Geometric mean |  |  |  |  |");
    }

    private static String render(Comparison... comparisons) {
        return new MarkdownReport(CONTENDERS, List.of(comparisons)).render();
    }

    private static Comparison comparison(String name, Outcome millrace, Outcome spark) {
        return new Comparison(name, Map.of(Contender.MILLRACE, millrace, Contender.SPARK, spark), Set.of());
    }

    public static Outcome outcome(String checksum, double... seconds) {
        return new Outcome(
                Arrays.stream(seconds)
                        .mapToObj(value -> new Timing(value, value, 1))
                        .toList(),
                new Fingerprint(List.of("k"), 1000, checksum),
                1,
                Optional.empty());
    }
}
