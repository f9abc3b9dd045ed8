package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Values;
import io.millrace.core.ConfirmsListings;
import io.millrace.formats.parquet.read.ParquetTable;
import io.millrace.jobs.cluster.FastLocalFileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A table that a process keeps is checked on local disk without being listed. */
class KeptLocalTableTest {
    private static final FileTime LONG_AGO = FileTime.from(Instant.parse("2020-01-01T00:00:00Z"));

    private Oracle oracle;
    private Path table;

    @BeforeEach
    void keepTable() throws Exception {
        oracle = new Oracle();
        oracle.conf.set(ParquetTable.KEPT_FOOTERS.key(), "1m");
        table = oracle.folder.resolve("kept");
        write("day=1/a.parquet", 1);
        write("day=2/a.parquet", 20);
        assertThat(sum()).isEqualTo(21);
    }

    @AfterEach
    void removeTable() throws Exception {
        oracle.close();
    }

    @Test
    void everyKindOfChangeShows() throws Exception {
        write("day=2/a.parquet", 30);
        assertThat(sum()).as("overwritten in place").isEqualTo(31);
        write("day=2/b.parquet", 400);
        assertThat(sum()).as("a last file").isEqualTo(431);
        write("_day=3/day=3/a.parquet", 5000);
        assertThatThrownBy(this::sum).hasMessageContaining("partition folders differ");
        Files.move(table.resolve("_day=3"), table.resolve("_hidden"));
        assertThat(sum()).as("hidden").isEqualTo(431);
        Files.createSymbolicLink(table.resolve("day=1/link.parquet"), table.resolve("_target"));
        assertThat(sum()).as("a link to nothing").isEqualTo(431);
        write("_target", 60_000);
        assertThat(sum()).as("its target").isEqualTo(60_431);
        Files.delete(table.resolve("day=2/b.parquet"));
        assertThat(sum()).as("removed").isEqualTo(60_031);
        Files.createDirectory(table.resolve(".hoodie"));
        assertThatThrownBy(this::sum).hasMessageContaining("Hudi");
    }

    @Test
    void anUnchangedFolderIsConfirmedUntilAModeChanges() throws Exception {
        Configuration conf = new Configuration();
        FastLocalFileSystem.install(conf);
        FileSystem disk = FileSystem.getLocal(conf);
        org.apache.hadoop.fs.Path day =
                new org.apache.hadoop.fs.Path(table.resolve("day=1").toString());
        List<FileStatus> listed = List.of(disk.listStatus(day));
        Files.createFile(table.resolve("day=1/_SUCCESS"));

        assertThat(((ConfirmsListings) disk).stillLists(day, name -> !name.startsWith("_"), listed))
                .isTrue();
        Files.setPosixFilePermissions(table.resolve("day=1/a.parquet"), PosixFilePermissions.fromString("r--------"));
        assertThat(((ConfirmsListings) disk).stillLists(day, name -> !name.startsWith("_"), listed))
                .isFalse();
    }

    /** In place, and looking old enough to be kept. */
    private void write(String name, int value) throws Exception {
        Path source = oracle.folder.resolve("source.parquet");
        oracle.execute("copy (select %d as v) to '%s'".formatted(value, source));
        Path file = table.resolve(name);
        Files.createDirectories(file.getParent());
        Files.setLastModifiedTime(Files.write(file, Files.readAllBytes(source)), LONG_AGO);
    }

    private long sum() {
        List<List<Object>> rows = new ArrayList<>();
        Millrace.sql(oracle.conf, "select sum(v) from t")
                .table("t", table.toString())
                .run(schema -> batch -> rows.addAll(Values.rows(schema.types(), batch)));
        return (long) rows.get(0).get(0);
    }
}
