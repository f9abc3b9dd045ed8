package io.millrace.history;

import io.millrace.core.Attempt;
import io.millrace.core.Decision;
import io.millrace.core.JobSetup;
import io.millrace.core.PlanFacts;
import io.millrace.core.PlanFacts.ColumnUse;
import io.millrace.core.PlanFacts.Role;
import io.millrace.core.RunRecord;
import io.millrace.core.RunRecord.Phase;
import io.millrace.core.RunRecord.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Records for tests. */
public final class Runs {
    public static final Instant START = Instant.parse("2027-01-02T03:04:05.678Z");

    private Runs() {}

    public static RunRecord plain(String id, Instant started) {
        return new RunRecord(
                id,
                "nightly",
                Status.SUCCEEDED,
                started,
                1200,
                Map.of("team", "ads"),
                null,
                5,
                0,
                List.of(),
                List.of(),
                List.of(),
                null,
                System.getProperty("user.name"),
                null);
    }

    /** Has every part. {@code label} is wherever the user names something, and {@code value} wherever data may be. */
    public static RunRecord full(String label, String value) {
        long start = START.toEpochMilli();
        List<Attempt> attempts = List.of(
                new Attempt(
                        Phase.MAP,
                        0,
                        0,
                        Status.FAILED,
                        false,
                        label,
                        start + 10,
                        0,
                        0,
                        start + 90,
                        Map.of(),
                        "cannot parse " + value),
                new Attempt(
                        Phase.MAP,
                        0,
                        1,
                        Status.SUCCEEDED,
                        true,
                        label,
                        start + 50,
                        0,
                        0,
                        start + 200,
                        Map.of("SPILLED_RECORDS", 9L, value, 1L),
                        null),
                new Attempt(
                        Phase.REDUCE,
                        0,
                        0,
                        Status.SUCCEEDED,
                        false,
                        label,
                        start + 200,
                        start + 250,
                        start + 260,
                        start + 400,
                        Map.of("REDUCE_INPUT_RECORDS", 3L),
                        null));
        JobSetup setup = new JobSetup(
                start,
                start + 5,
                Map.of("mapreduce.input.fileinputformat.inputdir", "/in/k=" + value),
                new JobSetup.InputFiles(2, 30, "/in/k=" + value + "/a", 20, true));
        RunRecord.Stage stage = new RunRecord.Stage(
                label,
                "job_1_0001",
                400,
                Map.of("HDFS_BYTES_READ", 30L, "SPILLED_RECORDS", 9L, value, 1L),
                List.of(attempts.get(1).asTask(), attempts.get(2).asTask()),
                attempts,
                setup);
        PlanFacts plan = new PlanFacts(
                "filter k = '" + value + "'",
                List.of(new PlanFacts.TableUse(
                        "/in/k=" + value,
                        30,
                        10,
                        1,
                        List.of("k"),
                        List.of(new ColumnUse(label, "string", Role.OTHER_FILTER)))),
                List.of(new PlanFacts.KeyHistogram(1, 100, List.of(new PlanFacts.HotKey(value, 60, 2, 4)))));
        return new RunRecord(
                "full-1",
                label,
                Status.FAILED,
                START,
                450,
                Map.of(label, label),
                "/out/k=" + value,
                0,
                1,
                List.of("k=" + value),
                List.of(
                        new Decision("join.hot-keys", "1 split", "key (" + value + ") is hot"),
                        new Decision("stage-1.mapreduce.task.io.sort.mb", "64", "fits the output")),
                List.of(stage),
                "INVALID_CAST: " + value + " is no number",
                label,
                plan);
    }
}
