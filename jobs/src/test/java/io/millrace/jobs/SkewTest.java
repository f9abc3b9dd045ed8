package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.Decision;
import io.millrace.core.RunRecord;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SkewTest {
    private static final String RANDOM = Oracle.pick(1, 1000);

    @ParameterizedTest
    @ValueSource(strings = {"scattered", "sorted", "last"})
    void eightyPercentOnOneKeyLoadsSixteenReducersEvenly(String layout) throws Exception {
        String isHot = Map.of("scattered", RANDOM + " < 800", "sorted", "i < 480000", "last", "i >= 120000")
                .get(layout);
        try (Oracle oracle = new Oracle()) {
            String facts = oracle.table("a", "if(" + isHot + ", 0, i // 4) as k, i", 600_000);
            String dimension = oracle.table("b", "i as k, i as j", 150_000);

            RunRecord record =
                    oracle.check(skewJoin(oracle, facts, dimension, 16), "select k, i, j from a join b using (k)");

            assertThat(busiestOverMean(record, 16)).isLessThan(1.2);
            assertThat(record.stages().get(0).counters().get("HOT_KEY_ROWS")).isGreaterThan(470_000);
        }
    }

    @Test
    void withoutSplittingOneReducerTakesTheHotKey() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String facts = oracle.table("a", "if(" + RANDOM + " < 800, 0, i // 10) as k", 30_000);
            String dimension = oracle.table("b", "i as k", 3000);

            RunRecord record = oracle.check(
                    skewJoin(oracle, facts, dimension, 16).strategy(JoinStrategy.HASH),
                    "select k from a join b using (k)");

            assertThat(busiestOverMean(record, 16)).isGreaterThan(10);
        }
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void aKeyThatIsHotOnBothSidesGetsAGrid(JoinType type) throws Exception {
        try (Oracle oracle = new Oracle()) {
            String table = oracle.table("a", "7 as k, i", 1000);

            RunRecord record = oracle.check(
                    skewJoin(oracle, table, table, 4).type(type), "select k, l.i, r.i from a l join a r using (k)");

            assertThat(busiestOverMean(record, 4)).isLessThan(1.05);
            assertThat(record.stages().get(0).counters()).containsEntry("SHUFFLED_ROWS", 4000L);
        }
    }

    @Test
    void nullKeysOfALeftJoinAreSpreadAndPaddedOnce() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String left = oracle.table("a", "if(" + RANDOM + " < 900, null, i) as k, i", 30_000);
            String right = oracle.table("b", "nullif(i, 0) as k, i as j", 3000);

            RunRecord record = oracle.check(
                    skewJoin(oracle, left, right, 8).type(JoinType.LEFT),
                    "select k, i, j from a left join b using (k)");

            assertThat(busiestOverMean(record, 8)).isLessThan(1.2);
        }
    }

    @Test
    void aZipfTailOfWarmKeysIsPackedEvenly() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String facts = oracle.table(
                    "a", "floor(pow(50000, " + Oracle.pick(2, 1_000_000) + " / 1e6))::bigint as k", 400_000);
            String dimension = oracle.table("b", "i as k", 50_000);

            RunRecord record = oracle.check(skewJoin(oracle, facts, dimension, 16), "select k from a join b using (k)");

            assertThat(busiestOverMean(record, 16)).isLessThan(1.2);
        }
    }

    @Test
    void aSideIsBroadcastWhileItFitsAndShuffledWithItsHotKeySplitWhenNot() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String facts = oracle.table("a", "if(" + RANDOM + " < 800, 0, i // 10) as k", 30_000);
            String dimension = oracle.table("b", "i as k", 3000);
            JoinTemplate join =
                    Millrace.join(oracle.conf, facts, dimension).on("k").reducers(4);
            String expected = "select k from a join b using (k)";

            assertThat(decisions(oracle.check(join, expected))).containsEntry("join.strategy", "broadcast");
            oracle.conf.set("millrace.broadcast.memory", "100k");
            for (JoinStrategy strategy : List.of(JoinStrategy.AUTO, JoinStrategy.BROADCAST)) {
                assertThat(decisions(oracle.check(join.strategy(strategy), expected)))
                        .containsEntry("join.strategy", "skew")
                        .containsEntry("join.hot-keys", "1 split");
            }
        }
    }

    private static JoinTemplate skewJoin(Oracle oracle, String left, String right, int reducers) {
        return Millrace.join(oracle.conf, left, right)
                .on("k")
                .strategy(JoinStrategy.SKEW)
                .reducers(reducers);
    }

    private static Map<String, String> decisions(RunRecord record) {
        return record.decisions().stream().collect(Collectors.toMap(Decision::setting, Decision::value));
    }

    private static double busiestOverMean(RunRecord record, int reducers) {
        LongSummaryStatistics loads = record.stages().get(0).tasks().stream()
                .filter(task -> task.type() == RunRecord.Phase.REDUCE)
                .mapToLong(task -> task.rowsIn() + task.rowsOut())
                .summaryStatistics();
        assertThat(loads.getCount()).isEqualTo(reducers);
        return loads.getMax() / loads.getAverage();
    }
}
