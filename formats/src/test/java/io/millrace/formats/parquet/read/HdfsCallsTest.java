package io.millrace.formats.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.formats.QuickHdfs;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Split;
import io.millrace.formats.Tables;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StorageStatistics;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DFSOpsCountStatistics;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What small files cost the NameNode. */
@Tag("slow")
class HdfsCallsTest {
    private static MiniDFSCluster cluster;
    private static FileSystem hdfs;

    @TempDir
    java.nio.file.Path local;

    @BeforeAll
    static void startCluster(@TempDir File storage) throws IOException {
        cluster = QuickHdfs.start(storage);
        hdfs = cluster.getFileSystem();
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @Test
    void manyFilesAreLocatedByAListingAndCheckedAsTheyAreOpened() throws IOException {
        Path folder = hdfs.makeQualified(new Path("/many"));
        for (int i = 0; i < 60; i++) {
            write(new Path(folder, "part-" + i + ".parquet"), 1, 1);
        }
        long before = callsAboutOneFile();

        List<Split> splits = Scans.all(Scans.open(folder)).splits(Long.MAX_VALUE);

        assertThat(splits.get(0).hosts()).hasSize(1);
        assertThat(Scans.ids(Scans.batches(splits))).hasSize(60);
        assertThat(callsAboutOneFile() - before).isLessThan(10);
    }

    @Test
    void aFileThatChangedInTimeOrLengthAloneIsRefused() throws IOException {
        Path file = hdfs.makeQualified(new Path("/changing/part-0.parquet"));
        write(file, 1, 1);
        hdfs.setTimes(file, 5000, -1);
        List<Split> splits = Scans.all(Scans.open(file)).splits(Long.MAX_VALUE);

        write(file, 2, 1);
        assertThatThrownBy(() -> Scans.batches(splits)).hasMessageContaining("changed after the job was planned");

        write(file, 1, 100);
        hdfs.setTimes(file, 5000, -1);
        assertThatThrownBy(() -> Scans.batches(splits)).hasMessageContaining("changed after the job was planned");
    }

    @Test
    void keptFootersSpareOpeningAFileUntilItIsReplacedOrItsModeChanges() throws IOException {
        Path file = hdfs.makeQualified(new Path("/kept/part-0.parquet"));
        for (int version = 1; version <= 2; version++) {
            write(file, version, 1);
            hdfs.setTimes(file, 5000, -1);
            assertThat(List.of(opensToPlan(file), opensToPlan(file))).containsExactly(1L, 0L);
        }

        hdfs.setPermission(file, new FsPermission("600"));

        assertThat(opensToPlan(file)).isOne();
    }

    private static long opensToPlan(Path file) throws IOException {
        Configuration conf = new Configuration();
        conf.set("millrace.parquet.kept-footers", "1m");
        long before = calls().getLong("op_open");
        Tables.open(conf, List.of(file.toString()), ReadOptions.INFERRED);
        return calls().getLong("op_open") - before;
    }

    private void write(Path target, long first, int rows) throws IOException {
        java.nio.file.Path file = ParquetJava.write(
                local.resolve("f"), "required int64 id;", writer -> writer, rows, row -> List.of(first + row));
        hdfs.copyFromLocalFile(true, true, new Path(file.toUri()), target);
    }

    private static long callsAboutOneFile() {
        return calls().getLong("op_get_file_status") + calls().getLong("op_get_file_block_locations");
    }

    private static StorageStatistics calls() {
        return FileSystem.getGlobalStorageStatistics().get(DFSOpsCountStatistics.NAME);
    }
}
