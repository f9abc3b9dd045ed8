package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.skewjoin.Share;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistogramTest {
    @Test
    void theBoundsOfASampleHoldTheTrueShares() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String draw = Oracle.pick(1, 100);
            String table = oracle.table(
                    "t",
                    "case when @ < 60 then 'big' when @ < 70 then 'small' when @ < 75 then null else 'k' || i end as k"
                            .replace("@", draw),
                    200_000);
            oracle.conf.setInt("millrace.skew.sample-rows", 20_000);

            HistogramTemplate.Report report = Millrace.histogram(oracle.conf, List.of(table))
                    .by("k")
                    .reducers(10)
                    .report();

            assertThat(report.rows()).isEqualTo(200_000);
            assertThat(report.hotKeys()).extracting(key -> key.values().get(0)).containsExactly("big", "small");
            for (HistogramTemplate.HotKey key : report.hotKeys()) {
                assertHolds(key.share(), oracle, "k = '" + key.values().get(0) + "'");
            }
            assertHolds(report.nulls(), oracle, "k is null");
            assertThat(report.hotKeys().get(0).reducers()).isEqualTo(10);
            assertThat(report.unsplit().busiestOverMean()).isBetween(6.0, 7.5);
            assertThat(report.split().busiestOverMean()).isLessThan(1.05);
            assertThat(report.split().total()).isBetween(199_999.0, 200_001.0);
            assertThat(oracle.folder.toFile().list()).containsExactly("t");
        }
    }

    @Test
    void aSmallInputIsCountedExactlyAfterItsFilter() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String table = oracle.table("t", "i, if(i < 750, 'a%s', 'b') as s", 2000);

            String text = Millrace.histogram(oracle.conf, List.of(table))
                    .by("s, i < 0 as odd")
                    .where("i < 1000")
                    .reducers(2)
                    .report()
                    .text();

            assertThat(text.lines().map(line -> line.strip().replaceAll(" +", " ")))
                    .contains(
                            "1,000 rows, all read",
                            "a%s, false 750 75.00% 75.00% - 75.00% 2 " + "#".repeat(24),
                            "b, false 250 25.00% 25.00% - 25.00% 2 " + "#".repeat(8));
        }
    }

    @Test
    void uniqueKeysAndNoRowsHaveNothingHot() throws Exception {
        try (Oracle oracle = new Oracle()) {
            HistogramTemplate histogram = Millrace.histogram(oracle.conf, List.of(oracle.table("t", "i", 5000)));

            assertThatThrownBy(histogram::report).hasMessageContaining("needs --by");
            assertThat(histogram.by("i").report().text()).contains("No key was seen to repeat", "1.00x the mean");
            assertThat(histogram.where("i % 2 = 2").report().text())
                    .startsWith("0 rows")
                    .doesNotContain("NaN");
        }
    }

    private static void assertHolds(Share share, Oracle oracle, String condition) throws Exception {
        double truth = Double.parseDouble(oracle.rows("select count_if(" + condition + ") / count(*) from t")
                .get(0));
        assertThat(truth).isBetween(share.atLeast(), share.atMost());
        assertThat(share.atMost() - share.atLeast()).isBetween(0.001, 0.02);
    }
}
