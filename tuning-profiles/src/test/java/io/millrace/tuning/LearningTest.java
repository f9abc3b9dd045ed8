package io.millrace.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.JobSetup;
import io.millrace.core.RunRecord;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LearningTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path folder;

    private final Map<String, Long> counters = new HashMap<>(Map.of(
            "BYTES_READ", 4 * MIB,
            "MAP_OUTPUT_BYTES", 400 * MIB,
            "MAP_OUTPUT_RECORDS", 1000L,
            "REDUCE_INPUT_RECORDS", 1000L,
            "MAP_PHYSICAL_MEMORY_BYTES_MAX", 300 * MIB,
            "REDUCE_PHYSICAL_MEMORY_BYTES_MAX", 400 * MIB,
            "MILLIS_MAPS", 10_000L));
    private Map<String, String> settingsThen = Map.of();
    private boolean refused;

    @Test
    void autoSizesBuffersAndTheCodecAndLeavesAHealthyJobsReducersAndContainers() throws IOException {
        Tuning unlearned = Tuner.tune(profile("spill: {sorter: stock}"), job(2));
        Tuning learned = tune("spill: {sorter: stock}", job(2));

        assertThat(unlearned.settings())
                .containsEntry(MRJobConfig.IO_SORT_MB, "100")
                .doesNotContainKey(MRJobConfig.MAP_OUTPUT_COMPRESS);
        assertThat(learned.settings())
                .containsEntry(MRJobConfig.IO_SORT_MB, "281")
                .containsEntry(MRJobConfig.MAP_OUTPUT_COMPRESS, "true")
                .doesNotContainKeys(MRJobConfig.NUM_REDUCES, MRJobConfig.MAP_MEMORY_MB, MRJobConfig.REDUCE_MEMORY_MB);
        assertThat(learned.decisions())
                .anyMatch(each ->
                        each.setting().equals("history") && each.reason().contains("200.0 MiB"));
    }

    @Test
    void resizeScalesReducersAndContainersButYieldsToTheJob() throws IOException {
        assertThat(tune("learning: resize", job(100)).settings())
                .containsEntry(MRJobConfig.NUM_REDUCES, "10")
                .containsEntry(MRJobConfig.MAP_MEMORY_MB, "3584")
                .containsEntry(MRJobConfig.REDUCE_MEMORY_MB, "1536");

        JobConf own = job(100);
        own.setNumReduceTasks(3);
        own.set("mapred.child.java.opts", "-Xmx600m");
        assertThat(tune("learning: resize", own).settings())
                .doesNotContainKeys(MRJobConfig.NUM_REDUCES, MRJobConfig.MAP_MEMORY_MB, MRJobConfig.REDUCE_MEMORY_MB);
    }

    @Test
    void resizeDoublesContainersAfterGcPressure() throws IOException {
        counters.put("GC_TIME_MILLIS", 5000L);
        assertThat(tune("learning: resize", job(4)).settings()).containsEntry(MRJobConfig.REDUCE_MEMORY_MB, "2048");
    }

    @Test
    void autoGrowsContainersAfterGcPressureUnlessTheJobGaveItsHeap() throws IOException {
        counters.put("GC_TIME_MILLIS", 5000L);
        assertThat(tune("extends: auto", job(100)).settings())
                .containsEntry(MRJobConfig.MAP_MEMORY_MB, "2048")
                .containsEntry(MRJobConfig.REDUCE_MEMORY_MB, "2048")
                .doesNotContainKey(MRJobConfig.NUM_REDUCES);

        JobConf own = job(100);
        own.set("mapred.child.java.opts", "-Xmx600m");
        assertThat(tune("extends: auto", own).settings())
                .doesNotContainKeys(MRJobConfig.MAP_MEMORY_MB, MRJobConfig.REDUCE_MEMORY_MB);
    }

    @Test
    void grownContainersNeitherRatchetNorSwing() throws IOException {
        settingsThen = Map.of(MRJobConfig.MAP_MEMORY_MB, "4096", MRJobConfig.REDUCE_MEMORY_MB, "4096");
        counters.put("REDUCE_PHYSICAL_MEMORY_BYTES_MAX", 1000 * MIB);
        assertThat(tune("extends: auto", job(4)).settings())
                .containsEntry(MRJobConfig.REDUCE_MEMORY_MB, "4096")
                .doesNotContainKey(MRJobConfig.MAP_MEMORY_MB);

        counters.put("GC_TIME_MILLIS", 5000L);
        assertThat(tune("extends: auto", job(4)).settings()).containsEntry(MRJobConfig.REDUCE_MEMORY_MB, "4096");

        refused = true;
        assertThat(tune("extends: auto", job(4)).settings()).doesNotContainKey(MRJobConfig.REDUCE_MEMORY_MB);
    }

    @Test
    void offAndStockDoNotLook() throws IOException {
        for (Profile profile : List.of(profile("learning: off"), Profile.STOCK)) {
            Tuner.tune(profile, job(2), signature -> {
                throw new AssertionError(profile.name() + " read the history");
            });
        }
    }

    @Test
    void aJobIsKnownByItsClassesAndItsNameWithoutDigits() {
        Map<String, String> classes = Map.of(MRJobConfig.MAP_CLASS_ATTR, "a.B");
        assertThat(EarlierRuns.signature("sessions 2027-01-02", classes))
                .isEqualTo(EarlierRuns.signature("sessions 2027-1-3", classes))
                .isNotEqualTo(EarlierRuns.signature("visits 2027-01-02", classes))
                .isNotEqualTo(EarlierRuns.signature("sessions 2027-01-02", Map.of()));
        assertThat(EarlierRuns.signature("streamjob123.jar", classes)).isEmpty();
    }

    private Tuning tune(String profile, JobConf job) throws IOException {
        RunRecord.Stage stage = new RunRecord.Stage(
                "",
                "job_1_0001",
                1000,
                counters,
                List.of(
                        new RunRecord.Task(RunRecord.Phase.MAP, 0, 1, 1, 1),
                        new RunRecord.Task(RunRecord.Phase.REDUCE, 0, 1, 1, 1)),
                List.of(),
                new JobSetup(0, 0, settingsThen, null));
        return Tuner.tune(
                profile(profile), job, signature -> Optional.of(new EarlierRuns.Earlier("before", stage, refused)));
    }

    private JobConf job(long inputMegabytes) throws IOException {
        Path input = folder.resolve("input");
        try (RandomAccessFile file = new RandomAccessFile(input.toFile(), "rw")) {
            file.setLength(inputMegabytes * MIB);
        }
        JobConf job = new JobConf();
        job.set("mapreduce.framework.name", "yarn");
        FileInputFormat.setInputPaths(job, input.toString());
        return job;
    }

    private Profile profile(String text) throws IOException {
        return Profile.load(Files.writeString(folder.resolve("p.yaml"), text));
    }
}
