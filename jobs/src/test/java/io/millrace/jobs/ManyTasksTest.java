package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.RunRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManyTasksTest {
    @ParameterizedTest
    @ValueSource(strings = {"k", "p"})
    void smallFilesAreSharedAmongTheMapsOfACluster(String key) throws Exception {
        try (Oracle oracle = new Oracle()) {
            Path original = Path.of(oracle.table("t", "i as k", 30), "0.parquet");
            Path table = oracle.folder.resolve("many");
            for (int file = 0; file < 2500; file++) {
                Path partition = Files.createDirectories(table.resolve("p=" + file / 10));
                Files.createLink(partition.resolve(file + ".parquet"), original);
            }
            oracle.conf.set("mapreduce.framework.name", "yarn");

            Supplier<String> plan = () -> Millrace.aggregate(oracle.conf, List.of(table.toString()))
                    .by(key)
                    .aggregate("sum(k)")
                    .explain();

            assertThat(plan.get()).contains("in its application master", "stage-1.maps = 4: even shares");
            oracle.conf.setBoolean("mapreduce.job.ubertask.enable", false);
            assertThat(plan.get()).contains("stage-1.maps = 3: 2500 small files");
        }
    }

    @Test
    @Tag("slow")
    void aSortOfSortedInputLoadsMoreReducersThanASmallSampleHasRuns() throws Exception {
        try (Oracle oracle = new Oracle()) {
            List<String> input = List.of(oracle.table("t", "i", 6_000_000));

            RunRecord run = Millrace.sort(oracle.conf, input)
                    .by("i")
                    .reducers(400)
                    .output(oracle.newOutput())
                    .run();

            LongSummaryStatistics loads = run.stages().get(0).tasks().stream()
                    .filter(task -> task.type() == RunRecord.Phase.REDUCE)
                    .mapToLong(RunRecord.Task::rowsIn)
                    .summaryStatistics();
            assertThat(loads.getSum()).isEqualTo(6_000_000);
            assertThat(loads.getMax() / loads.getAverage()).isLessThan(1.3);
        }
    }
}
