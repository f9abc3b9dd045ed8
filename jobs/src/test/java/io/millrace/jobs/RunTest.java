package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Values;
import io.millrace.core.RunRecord;
import io.millrace.formats.output.OutputMode;
import io.millrace.tuning.Profile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.exceptions.YarnRuntimeException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunTest {
    private final List<RunRecord> records = new ArrayList<>();
    private Oracle oracle;
    private String table;

    @BeforeEach
    void writeTable() throws Exception {
        oracle = new Oracle();
        table = oracle.table("t", "i as k, i % 7 as v", 30_000);
    }

    @AfterEach
    void removeTable() throws Exception {
        oracle.close();
    }

    @Test
    void aResultWithoutAnOutputGoesToTheHandler() {
        List<List<Object>> rows = new ArrayList<>();

        aggregate()
                .aggregate("count(*), max(v)")
                .run(schema -> batch -> rows.addAll(Values.rows(schema.types(), batch)));

        assertThat(rows).containsExactly(List.of(30_000L, 6L));
        assertNothingLeft();
    }

    @Test
    void whatRunsNoJobKeepsSecretsOutOfItsErrorsToo() {
        Configuration conf = new Configuration();
        conf.set("db.password", "hunter22");
        String missing = oracle.folder.resolve("hunter22").toString();
        SqlTemplate query = Millrace.sql(conf, "select * from t").table("t", missing);
        HistogramTemplate histogram = Millrace.histogram(conf, List.of(missing)).by("k");

        assertThat(List.<ThrowingCallable>of(query::describe, histogram::report))
                .allSatisfy(call -> assertThatThrownBy(call)
                        .hasMessageContaining("<redacted>")
                        .hasMessageNotContaining("hunter22"));
    }

    @Test
    void aQueryIsDescribedAndNamesItsTablesUnderItsProfile() throws Exception {
        Path history = oracle.folder.resolve("elsewhere");
        Profile profile = Profile.load(
                Files.writeString(oracle.folder.resolve("moved.yaml"), "hadoop:\n  millrace.history.dir: " + history));
        SqlTemplate query =
                Millrace.sql(new Configuration(), "select * from history").profile(profile);

        assertThat(List.<ThrowingCallable>of(query::describe, query::explain))
                .allSatisfy(call -> assertThatThrownBy(call).hasMessageContaining(history + " has no runs yet"));
    }

    @Test
    void onlyARunOverFewValuesOfOneTableIsTiny() throws Exception {
        String constants = oracle.table("constants", "1 as k", 1_000_001);

        assertThat(timesFoundTiny(aggregate().by("v"))).isEqualTo(1);
        assertThat(timesFoundTiny(
                        Millrace.aggregate(oracle.conf, List.of(constants)).by("k")))
                .isZero();
        assertThat(timesFoundTiny(Millrace.join(oracle.conf, table, table).on("k")))
                .isZero();
        assertThat(timesFoundTiny(Millrace.sql(oracle.conf, "select k, v from t group by cube (k, v)")
                        .table("t", table)))
                .isZero();
        assertThat(timesFoundTiny(aggregate().by("v").mode(OutputMode.APPEND))).isZero();
    }

    private int timesFoundTiny(Template<?> template) {
        AtomicInteger times = new AtomicInteger();
        template.listener(new RunListener() {
                    @Override
                    public void foundTiny() {
                        times.incrementAndGet();
                    }
                })
                .output(oracle.newOutput())
                .run();
        return times.get();
    }

    @Test
    void warningsKeepSecrets() throws Exception {
        oracle.conf.set("store.password", "hunter2hunter2");
        oracle.conf.set(
                "millrace.history.dir", Files.createFile(oracle.folder.resolve("file-hunter2hunter2")) + "/history");
        List<String> warnings = new ArrayList<>();

        aggregate()
                .aggregate("count(*)")
                .listener(new RunListener() {
                    @Override
                    public void warning(String message) {
                        warnings.add(message);
                    }
                })
                .output(oracle.newOutput())
                .run();

        assertThat(warnings).singleElement().asString().contains("/file-").doesNotContain("hunter2");
    }

    @Test
    void anErrorInATaskReachesTheCallerAndLeavesNothing() {
        AggregateTemplate failing = aggregate()
                .by("v")
                .aggregate("sum(1 / (k - 20000))")
                .splitSize(20_000)
                .output(oracle.newOutput());

        assertThatThrownBy(failing::run).hasMessageStartingWith("DIVIDE_BY_ZERO");
        assertThat(records).extracting(RunRecord::status).containsExactly(RunRecord.Status.FAILED);
        assertNothingLeft();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptStopsTheJobAndLeavesNothing(boolean takenByHadoopsClient) {
        AggregateTemplate template = aggregate()
                .by("k")
                .splitSize(20_000)
                .output(oracle.newOutput())
                .listener(new RunListener() {
                    @Override
                    public void stageStarted(String stage, String applicationId, String trackingUrl) {
                        if (takenByHadoopsClient) {
                            throw new YarnRuntimeException(new InterruptedException("sleep interrupted"));
                        }
                        Thread.currentThread().interrupt();
                    }

                    @Override
                    public void finished(RunRecord record) {
                        records.add(record);
                    }
                });

        assertThatThrownBy(template::run).hasMessageStartingWith("INTERRUPTED");
        assertThat(records).extracting(RunRecord::status).containsExactly(RunRecord.Status.KILLED);
        assertNothingLeft();
    }

    @Test
    void explainShowsEveryStageAndWritesNothing() {
        oracle.conf.set("mapreduce.task.io.sort.mb", "7");

        String text = Millrace.join(oracle.conf, table, table)
                .on("l.v = r.k")
                .strategy(JoinStrategy.SKEW)
                .reducers(8)
                .by("r.v")
                .aggregate("count(*)")
                .output(oracle.newOutput())
                .explain();

        assertThat(text)
                .containsSubsequence(
                        "Stage 1: join",
                        "inner join, holding",
                        "partial aggregate",
                        "Stage 2: aggregate",
                        "estimate",
                        "write parquet")
                .contains("join.hot-keys = 7 split", "mapreduce.task.io.sort.mb = 7: set by the user");
        assertThat(oracle.folder.toFile().list()).containsExactly("t");
    }

    @Test
    void aSplitSizeThatWouldMakeTooManyMapsIsRefused() {
        assertThatThrownBy(() -> aggregate().by("k").splitSize(1).explain())
                .hasMessageContainingAll("INVALID_OPTION", "the limit is 5000");
    }

    @Test
    void aMisspeltSettingIsRefused() {
        oracle.conf.set("millrace.task.memroy", "1g");

        assertThatThrownBy(() -> aggregate().by("v").explain())
                .hasMessageContainingAll("INVALID_OPTION", "millrace.task.memroy", "millrace.task.memory");
    }

    @Test
    void spillingWorksWhenIntermediateDataIsEncrypted() throws Exception {
        oracle.conf.setBoolean("mapreduce.job.encrypted-intermediate-data", true);
        oracle.conf.set("millrace.task.memory", "64k");

        RunRecord record = oracle.check(aggregate().by("k"), "select k from t");

        assertThat(record.stages().get(0).counters().get("SPILLED_ROWS")).isPositive();
    }

    private AggregateTemplate aggregate() {
        return Millrace.aggregate(oracle.conf, List.of(table)).listener(new RunListener() {
            @Override
            public void finished(RunRecord record) {
                records.add(record);
            }
        });
    }

    private void assertNothingLeft() {
        assertThat(oracle.folder.toFile().list()).containsExactlyInAnyOrder("t", "tmp");
        assertThat(oracle.folder.resolve("tmp")).isEmptyDirectory();
    }
}
