package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.RunRecord;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ManyTasksTest {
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
