package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.RunRecord;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DriverSpillsTest {
    @TempDir
    Path temporary;

    @Test
    void theFoldersComeWithTheFirstFileAndGoOnClosing() throws Exception {
        Configuration conf = new Configuration();
        conf.set("hadoop.tmp.dir", temporary.toString());
        conf.set("mapreduce.cluster.local.dir", "${hadoop.tmp.dir}/mapred/local");
        try (DriverSpills spills = new DriverSpills(conf, "stage")) {
            assertThat(temporary).isEmptyDirectory();
            assertThat(temporary.relativize(spills.newFile()).toString()).startsWith("millrace-work-");
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aSmallQuerySpillsOnlyInFoldersThatAreCleared() throws Exception {
        try (Oracle oracle = new Oracle()) {
            oracle.conf.set("hadoop.tmp.dir", temporary.toString());
            oracle.conf.set("millrace.task.memory", "100k");

            RunRecord record = Millrace.sql(oracle.conf, "select * from t order by v, k")
                    .table("t", oracle.table("t", "i as k, i % 7 as v", 30_000))
                    .run(schema -> batch -> {});

            assertThat(record.stages())
                    .anyMatch(
                            stage -> stage.jobId().equals(RunRecord.Stage.DRIVER) && stage.counter("SPILLED_ROWS") > 0);
            // Hadoop's own local folder would stay, if a spill had been made in it.
            assertThat(temporary).isEmptyDirectory();
        }
    }
}
