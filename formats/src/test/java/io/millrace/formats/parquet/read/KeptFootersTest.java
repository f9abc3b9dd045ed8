package io.millrace.formats.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.ErrorCode;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.PrivilegedExceptionAction;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeptFootersTest {
    private static final AtomicInteger OPENED = new AtomicInteger();
    private static final FileTime LONG_AGO = FileTime.from(Instant.parse("2020-01-01T00:00:00Z"));

    @TempDir
    Path folder;

    private final Configuration conf = new Configuration();

    @BeforeEach
    void writeTable() throws IOException {
        conf.setClass("fs.tagged.impl", TaggingFileSystem.class, FileSystem.class);
        conf.set("millrace.parquet.kept-footers", "1m");
        write("t/a.parquet", "id", 1);
        write("t/b.parquet", "id", 2);
    }

    @Test
    void anUnchangedTableIsOpenedWithoutReadingAFile() throws IOException {
        assertThat(filesReadToOpen("t")).isEqualTo(2);
        assertThat(filesReadToOpen("t")).isZero();
        assertThat(ids("t")).containsExactly(1, 2);
    }

    @Test
    void nothingIsKeptByDefault() throws IOException {
        conf.unset("millrace.parquet.kept-footers");
        open("t");
        assertThat(filesReadToOpen("t")).isEqualTo(2);
    }

    @Test
    void addedRemovedAndReplacedFilesShow() throws IOException {
        open("t");
        Path added = write("t/c.parquet", "c1", 3);
        assertThat(open("t").schema().names()).containsExactly("id", "c1");

        long length = Files.size(added);
        assertThat(write("t/c.parquet", "c2", 3)).hasSize(length);
        assertThat(open("t").schema().names()).containsExactly("id", "c2");

        Files.delete(added);
        assertThat(open("t").schema().names()).containsExactly("id");
    }

    @Test
    void foldersThatComeGoOrChangeShowAtAnyDepth() throws IOException {
        write("p/year=1/day=1/a.parquet", "id", 1);
        write("p/year=2/day=1/a.parquet", "id", 2);
        Files.createDirectories(folder.resolve("p/year=3/day=1"));
        assertThat(ids("p")).containsExactly(1, 2);
        assertThat(filesReadToOpen("p")).isZero();
        assertThat(open("p").schema().names()).containsExactly("id", "year", "day");

        write("p/year=3/day=1/a.parquet", "id", 3);
        assertThat(ids("p")).containsExactly(1, 2, 3);
        write("p/year=1/day=2/a.parquet", "id", 4);
        assertThat(ids("p")).containsExactly(1, 4, 2, 3);
        write("p/year=2/day=1/a.parquet", "id", 5);
        assertThat(ids("p")).containsExactly(1, 4, 5, 3);
        Files.move(folder.resolve("p/year=1"), folder.resolve("p/year=4"));
        assertThat(ids("p")).containsExactly(5, 3, 1, 4);
    }

    @Test
    void aNewMatchOfAGlobShows() throws IOException {
        assertThat(ids("t/*.parquet")).containsExactly(1, 2);
        assertThat(filesReadToOpen("t/*.parquet")).isZero();
        write("t/c.parquet", "id", 3);
        assertThat(ids("t/*.parquet")).containsExactly(1, 2, 3);
    }

    @Test
    void hiddenFilesChangeNothing() throws IOException {
        open("t");
        write("t/_temporary/c.parquet", "id", 3);
        assertThat(filesReadToOpen("t")).isZero();
    }

    @Test
    void aKeptTableIsRefusedAsANewOneWouldBe() throws IOException {
        Path marker = Files.createFile(folder.resolve("t/_SUCCESS"));
        ReadOptions finished = new ReadOptions(Map.of("require-success", "true"), false, false, false);
        open("t", finished);
        Files.delete(marker);
        Scans.assertFails(() -> open("t", finished), ErrorCode.PATH_NOT_FOUND, "_SUCCESS");

        open("t");
        ReadOptions asText = new ReadOptions(Map.of("delimiter", ";"), false, false, false);
        Scans.assertFails(() -> open("t", asText), ErrorCode.INVALID_OPTION, "delimiter");

        conf.setInt(Tables.MAX_FILES.key(), 1);
        Scans.assertFails(() -> open("t"), ErrorCode.OUT_OF_MEMORY, "more than 1 files");
        conf.unset(Tables.MAX_FILES.key());

        open("t");
        Files.createDirectory(folder.resolve("t/.hoodie"));
        Scans.assertFails(() -> open("t"), ErrorCode.UNSUPPORTED_FILE, "Hudi");
    }

    @Test
    void aTableIsNotKeptIfAChangeMightNotShow() throws IOException {
        write("untagged/a.parquet", "id", 1);
        Files.setLastModifiedTime(
                write("new/a.parquet", "id", 1), FileTime.from(Instant.now().plusSeconds(3600)));
        for (String table : List.of("untagged", "new")) {
            open(table);
            assertThat(filesReadToOpen(table)).as(table).isEqualTo(1);
        }
    }

    @Test
    void anotherUserReadsTheFootersItself() throws Exception {
        open("t");
        PrivilegedExceptionAction<Integer> opening = () -> filesReadToOpen("t");
        assertThat(UserGroupInformation.createRemoteUser("other").doAs(opening)).isEqualTo(2);
    }

    @Test
    void theLongestUnusedTableMakesRoom() throws IOException {
        // A table of one folder, one file and one column counts as a little over 4 KiB.
        conf.set("millrace.parquet.kept-footers", "9k");
        for (String table : List.of("x", "y", "z")) {
            write(table + "/a.parquet", "id", 1);
        }
        for (String table : List.of("x", "y", "x", "z")) {
            open(table);
        }
        assertThat(List.of(filesReadToOpen("x"), filesReadToOpen("z"), filesReadToOpen("y")))
                .containsExactly(0, 0, 1);
    }

    @Test
    void aTableOverTheBudgetIsNotKeptAndDisplacesNone() throws IOException {
        conf.set("millrace.parquet.kept-footers", "5k");
        write("small/a.parquet", "id", 1);
        open("small");
        open("t");
        assertThat(List.of(filesReadToOpen("t"), filesReadToOpen("small"))).containsExactly(2, 0);
    }

    private Path write(String name, String column, long value) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.deleteIfExists(file);
        ParquetJava.write(file, "required int64 " + column + ";", writer -> writer, 1, row -> List.of(value));
        return Files.setLastModifiedTime(file, LONG_AGO);
    }

    private Table open(String table) throws IOException {
        return open(table, ReadOptions.INFERRED);
    }

    private Table open(String table, ReadOptions options) throws IOException {
        return Tables.open(conf, List.of("tagged://" + folder.resolve(table)), options);
    }

    private long[] ids(String table) throws IOException {
        return Scans.ids(Scans.batches(Scans.all(open(table))));
    }

    private int filesReadToOpen(String table) throws IOException {
        OPENED.set(0);
        open(table);
        return OPENED.get();
    }

    /** As an object store, gives each file an ETag that follows its content, except under {@code untagged}. */
    static final class TaggingFileSystem extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("tagged:///");
        }

        @Override
        public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
            FileStatus status = super.getFileStatus(path);
            return status.isDirectory() || path.getParent().getName().equals("untagged")
                    ? status
                    : new Tagged(status, Files.readAllBytes(pathToFile(path).toPath()));
        }

        @Override
        public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize) throws IOException {
            OPENED.incrementAndGet();
            return super.open(file, bufferSize);
        }
    }

    private static final class Tagged extends FileStatus implements EtagSource {
        private static final long serialVersionUID = 1;

        private final String etag;

        Tagged(FileStatus file, byte[] content) {
            super(file.getLen(), false, 1, file.getBlockSize(), file.getModificationTime(), file.getPath());
            etag = Integer.toString(Arrays.hashCode(content));
        }

        @Override
        public String getEtag() {
            return etag;
        }
    }
}
