package io.millrace.benchmarks.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TpchOutputTest {
    private static TpchOutput printed(String... rows) {
        TpchOutput output = new TpchOutput();
        List.of("finished_query", "0").forEach(line -> output.add(line, 2));
        output.add("name,total", 3);
        List.of(rows).forEach(line -> output.add(line, 3));
        List.of("\"finished_query\"", "\"7\"").forEach(line -> output.add(line, 5));
        return output;
    }

    @Test
    void timesEachQueryFromTheMarkerBeforeIt() {
        assertThat(printed().seconds(0)).isEqualTo(2);
        assertThat(printed().seconds(7)).isEqualTo(3);
    }

    @Test
    void resultsAgreeOnlyWithTheSameRowsInTheSameOrder() {
        TpchOutput output = printed("\" a, b\",0.333333", "c,283770688622.97");

        assertThat(output.agrees(printed("\" a, b\",\"0.3333333333\"", "\"c\",283770688622.9700"), 7))
                .isTrue();
        assertThat(output.agrees(printed("\" a, b\",0.333333", "c,283770688623.07"), 7))
                .isFalse();
        assertThat(output.agrees(printed("\"a, b\",0.333333", "c,283770688622.97"), 7))
                .isFalse();
        assertThat(output.agrees(printed("c,283770688622.97", "\" a, b\",0.333333"), 7))
                .isFalse();
        assertThat(output.agrees(printed("\" a, b\",0.333333"), 7)).isFalse();
        assertThat(output.agrees(output, 8)).as("a query that printed nothing").isFalse();
    }
}
