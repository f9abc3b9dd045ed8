package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.core.RunRecord;
import io.millrace.history.History;
import io.millrace.skewjoin.JoinType;
import io.millrace.tuning.Profile;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LearnedSizesTest {
    private static final String COLUMNS = "md5(i::varchar) as k, i % 7 as v, date '2027-01-01' + (i % 2)::int as day";

    private Oracle oracle;
    private String monday;

    @BeforeEach
    void writeTable() throws Exception {
        oracle = new Oracle();
        oracle.conf.set(History.DIR_KEY, oracle.folder.resolve("history").toString());
        oracle.conf.setInt("mapreduce.local.map.tasks.maximum", 2);
        monday = oracle.table("day1", COLUMNS, 50_000);
    }

    @AfterEach
    void removeTable() throws Exception {
        oracle.close();
    }

    @Test
    void theShuffleIsScaledToTodaysInput() throws Exception {
        RunRecord first = oracle.check(counts(monday), "select k, count(*) from day1 group by k");
        assertThat(decision(first, "history")).isEmpty();

        String tuesday = oracle.table("day2", COLUMNS, 250_000);
        RunRecord second = oracle.check(counts(tuesday), "select k, count(*) from day2 group by k");

        Decision history = decision(second, "history").orElseThrow();
        assertThat(history.value()).isEqualTo(first.id());
        double expectedMib = Double.parseDouble(history.reason().replaceAll(".*shuffle (.*) MiB", "$1"));
        assertThat(expectedMib * ByteSize.MIB)
                .isCloseTo((double) second.stages().get(0).counter("SHUFFLED_BYTES"), withinPercentage(5));
    }

    @Test
    void longKeysThatThePlanMisjudgesGetMoreReducersAndALargerBuffer() throws Exception {
        oracle.conf.set("millrace.driver.stage-size", "0");
        String key = "concat(k, k, k, k, k, k, k, k)";
        RunRecord first = longKeys(key).run();
        RunRecord second = longKeys(key).run();

        assertThat(decision(first, "reducers").orElseThrow().value()).isEqualTo("1");
        assertThat(decision(second, "reducers").orElseThrow().value()).isEqualTo("2");
        assertThat(bufferMegabytes(second)).isGreaterThan(4 * bufferMegabytes(first));
        assertThat(second.rowsWritten()).isEqualTo(50_000);
    }

    @Test
    void longStoredValuesAreKnownWithoutAnEarlierRun() throws Exception {
        String pages = oracle.table("pages", "i as k, repeat(md5(i::varchar), 30) as body", 20_000);
        AggregateTemplate longest =
                Millrace.aggregate(oracle.conf, List.of(pages)).by("k").aggregate("max(body)");

        assertThat(longest.explain()).containsPattern("reducers = 2: up to (18|19|20)\\.\\d MiB");
    }

    @Test
    void reducersThatSpilledGetLargerContainersUnlessTheirSizeIsGiven() throws Exception {
        oracle.conf.set("millrace.task.memory", "200k");
        assertThat(counts(monday)
                        .output(oracle.newOutput())
                        .run()
                        .stages()
                        .get(0)
                        .counter("SPILLED_ROWS"))
                .isPositive();

        oracle.conf.set("mapreduce.framework.name", "yarn");
        oracle.conf.set("millrace.driver.stage-size", "0");
        assertThat(counts(monday).explain()).doesNotContain("mapreduce.reduce.memory.mb");
        oracle.conf.unset("millrace.task.memory");
        assertThat(counts(monday).explain())
                .contains("mapreduce.reduce.memory.mb = 2048: learned", "656.0 MiB a reducer");

        oracle.conf.set("mapreduce.reduce.memory.mb", "1024");
        assertThat(counts(monday).explain()).contains("stage-1.history", "328.0 MiB a reducer");
    }

    @Test
    void onlyDatesMayDifferInTheSameStage() throws Exception {
        counts(monday)
                .where("day = date '2027-01-01' and v < 5")
                .output(oracle.newOutput())
                .run();

        assertThat(counts(monday).where("day = date '2027-01-02' and v < 5").explain())
                .contains("stage-1.history");
        assertThat(counts(monday).where("day = date '2027-01-01' and v < 1").explain())
                .doesNotContain("stage-1.history");
    }

    @Test
    void aRunThatShuffledNothingTeachesNothing() {
        counts(monday)
                .where("cast(day as string) = '2027-03-01'")
                .output(oracle.newOutput())
                .run();

        assertThat(counts(monday).where("cast(day as string) = '2027-01-02'").explain())
                .doesNotContain("stage-1.history");
    }

    @Test
    void aBroadcastSideIsPartOfTheStage() throws Exception {
        String names = oracle.table("names", "i as v, 'name ' || i as name", 7);
        Function<String, RunRecord> run = kept -> Millrace.join(oracle.conf, monday, names)
                .on("v")
                .rightWhere(kept)
                .strategy(JoinStrategy.BROADCAST)
                .by("k")
                .aggregate("count(*)")
                .output(oracle.newOutput())
                .run();

        assertThat(decision(run.apply("name = 'name 1'"), 2, "history")).isEmpty();
        assertThat(decision(run.apply("name <> 'name 1'"), 2, "history")).isEmpty();
        assertThat(decision(run.apply("name = 'name 1'"), 2, "history")).isPresent();
    }

    @Test
    void aJoinIsNotSizedByItsCopyCheck() throws Exception {
        String left = oracle.table("a", "if(i < 10000, '7', md5(i::varchar)) as k, i", 60_000);
        String right = oracle.table("b", "'7' as k, [1, 2, 3, 4, -5][i + 1] as j", 5);
        JoinTemplate join = Millrace.join(oracle.conf, left, right)
                .on("l.k = r.k and i <= j and i >= j")
                .type(JoinType.FULL)
                .strategy(JoinStrategy.SKEW)
                .reducers(4);

        assertThat(join.output(oracle.newOutput()).run().stages().get(0).name()).isEqualTo("check the copied rows");
        assertThat(join.output(oracle.newOutput()).explain()).doesNotContain("stage-1.history");
    }

    @Test
    void joinsAndSortsLearnToo() {
        for (Template<?> template : List.of(
                Millrace.join(oracle.conf, monday, monday).on("k").strategy(JoinStrategy.SKEW),
                Millrace.sort(oracle.conf, List.of(monday)).by("k"),
                Millrace.dedup(oracle.conf, List.of(monday)).by("k"))) {
            assertThat(decision(template.output(oracle.newOutput()).run(), "history"))
                    .isEmpty();
            assertThat(template.output(oracle.newOutput()).explain()).contains("stage-1.history");
        }
    }

    @Test
    void nothingIsLearnedWithoutValuesOrWithLearningOff() throws Exception {
        oracle.conf.set(History.KEEP_KEY, "no-values");
        counts(monday).output(oracle.newOutput()).run();
        assertThat(counts(monday).explain()).doesNotContain("stage-1.history");

        oracle.conf.unset(History.KEEP_KEY);
        counts(monday).output(oracle.newOutput()).run();
        Profile off = Profile.load(Files.writeString(oracle.folder.resolve("off.yaml"), "learning: off"));
        assertThat(counts(monday).explain()).contains("stage-1.history");
        assertThat(counts(monday).profile(off).explain()).doesNotContain("stage-1.history");
    }

    private AggregateTemplate counts(String table) {
        return Millrace.aggregate(oracle.conf, List.of(table)).by("k").aggregate("count(*)");
    }

    private AggregateTemplate longKeys(String key) {
        return Millrace.aggregate(oracle.conf, List.of(monday))
                .by(key + " as long_key")
                .aggregate("count(*)")
                .output(oracle.newOutput());
    }

    private static int bufferMegabytes(RunRecord run) {
        return Integer.parseInt(
                decision(run, "mapreduce.task.io.sort.mb").orElseThrow().value());
    }

    private static Optional<Decision> decision(RunRecord run, String setting) {
        return decision(run, 1, setting);
    }

    private static Optional<Decision> decision(RunRecord run, int stage, String setting) {
        return run.decisions().stream()
                .filter(each -> each.setting().equals("stage-" + stage + "." + setting))
                .findFirst();
    }
}
