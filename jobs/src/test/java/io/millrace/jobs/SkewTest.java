package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.type.Schema;
import io.millrace.core.Decision;
import io.millrace.core.RunRecord;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.nio.file.Files;
import java.util.ArrayList;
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
    @EnumSource(names = {"INNER", "LEFT", "RIGHT", "FULL"})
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

    @Test
    void aRightJoinSpreadsAKeyThatIsHotOnTheLeftAndPadsTheOtherKeyOnce() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String left = oracle.table("a", "0::bigint as k, i", 10_000);
            String right = oracle.table("b", "i as k", 2);

            RunRecord record = oracle.check(
                    skewJoin(oracle, left, right, 4).type(JoinType.RIGHT), "select k, i from a right join b using (k)");

            assertThat(record.rowsWritten()).isEqualTo(10_001);
            assertThat(busiestOverMean(record, 4)).isLessThan(1.05);
        }
    }

    @Test
    void aCopiedRowIsPaddedOnceIfNoCellMatchesItAndElseNever() throws Exception {
        try (Oracle oracle = new Oracle()) {
            String left = oracle.table("a", "7 as k, i", 10_000);
            String right = oracle.table("b", "7 as k, [1, 2, 3, 4, -5][i + 1] as j", 5);
            String on = "l.k = r.k and i <= j and i >= j";
            JoinTemplate join =
                    skewJoin(oracle, left, right, 4).on(on).type(JoinType.FULL).select("i, j");

            RunRecord record = oracle.check(join, "select i, j from a l full join b r on " + on);

            assertThat(record.rowsWritten()).isEqualTo(10_001);
            assertThat(decisions(record)).containsEntry("join.copy-check", "on");
            assertThat(busiestOverMean(record, 4)).isLessThan(1.05);
            assertThat(join.output(oracle.newOutput()).explain())
                    .contains("Stage 1: check the copied rows", "Stage 2: join");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SEMI", "ANTI"})
    void semiAndAntiJoinsShuffleEachLeftRowOnceAndFewRightRows(JoinType type) throws Exception {
        try (Oracle oracle = new Oracle()) {
            String left = oracle.table("a", "if(i % 10 = 0, 5, 1) as k, i", 200_000);
            String right = oracle.table("b", "(i % 2)::integer as k", 200_000);

            RunRecord record = oracle.check(
                    skewJoin(oracle, left, right, 4).type(type),
                    "from a " + type + " join (select distinct k from b) using (k)");

            Map<String, Long> counters = record.stages().get(0).counters();
            assertThat(counters.get("SHUFFLED_ROWS") + counters.getOrDefault("PRUNED_ROWS", 0L))
                    .isBetween(200_000L, 200_020L);
        }
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void aSelectiveSidePrunesTheOtherUnlessThatIsPreserved(JoinType type) throws Exception {
        try (Oracle oracle = new Oracle()) {
            String left = oracle.table("a", "'key ' || i as k, i", 5000);
            String right = oracle.table("b", "'key ' || if(i % 2 = 0, 1, i // 10) as k", 40_000);

            RunRecord record = oracle.check(
                    skewJoin(oracle, left, right, 4)
                            .on("l.k = r.k and length(r.k) < i")
                            .type(type)
                            .leftWhere("i % 10 = 0")
                            .select("i"),
                    "select i from (from a where i % 10 = 0) l " + type + " join b r on l.k = r.k and length(r.k) < i");

            Map<String, Long> counters =
                    record.stages().get(record.stages().size() - 1).counters();
            if (type.preserves(Side.RIGHT)) {
                assertThat(counters).doesNotContainKey("PRUNED_ROWS");
            } else {
                assertThat(decisions(record)).containsEntry("join.runtime-filter", "prunes the right side");
                assertThat(counters.get("PRUNED_ROWS")).isBetween(37_000L, 38_000L);
                assertThat(busiestOverMean(record, 4))
                        .as("without the hot key, which was pruned")
                        .isLessThan(1.2);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"l.k = r.k", "l.k = r.k and i % 9 > j"})
    void hotKeysOfTextAreSplitAndPaddedExactly(String on) throws Exception {
        try (Oracle oracle = new Oracle()) {
            oracle.table("a", "if(i % 10 = 0, i, 1) as k, i", 20_000);
            oracle.table("b", "if(i < 3, 1, 2) as k, i * 5 as j", 9000);
            List<String> csv = new ArrayList<>();
            for (String name : List.of("a", "b")) {
                String lines = String.join("\n", oracle.rows("from " + name)).replace('|', ',');
                String header = name.equals("a") ? "k,i\n" : "k,j\n";
                csv.add(Files.writeString(oracle.folder.resolve(name + ".csv"), header + lines)
                        .toString());
            }

            RunRecord record = oracle.check(
                    skewJoin(oracle, csv.get(0), csv.get(1), 4)
                            .on(on)
                            .type(JoinType.FULL)
                            .select("i, j"),
                    "select i, j from a l full join b r on " + on);

            assertThat(decisions(record)).containsEntry("join.hot-keys", "2 split");
        }
    }

    @Test
    void theResultOfOneJoinIsSampledForTheNext() throws Exception {
        try (Oracle oracle = new Oracle()) {
            PlanNode facts = oracle.read(oracle.table("a", "i, if(i % 10 < 8, 0, i) as k", 200_000));
            PlanNode ids = oracle.read(oracle.table("b", "i", 200_000));
            PlanNode first = new PlanNode.Join(
                    facts,
                    ids,
                    JoinType.INNER,
                    List.of(0),
                    List.of(0),
                    null,
                    List.of(1),
                    facts.schema().select(List.of(1)));
            PlanNode second =
                    new PlanNode.Join(first, ids, JoinType.FULL, List.of(0), List.of(0), null, List.of(), Schema.of());

            // The first join is a stage of its own, and then a step in the second's maps.
            for (JoinStrategy strategy : List.of(JoinStrategy.SKEW, JoinStrategy.AUTO)) {
                assertThat(MixedAttempts.busiestOverMean(oracle, second, strategy, 8))
                        .isLessThan(1.2);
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
        LongSummaryStatistics loads = record.stages().get(record.stages().size() - 1).tasks().stream()
                .filter(task -> task.type() == RunRecord.Phase.REDUCE)
                .mapToLong(task -> task.rowsIn() + task.rowsOut())
                .summaryStatistics();
        assertThat(loads.getCount()).isEqualTo(reducers);
        return loads.getMax() / loads.getAverage();
    }
}
