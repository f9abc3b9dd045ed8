package io.millrace.jobs.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FastLocalFileSystemTest {
    @TempDir
    java.nio.file.Path folder;

    private final LocalFileSystem stock;
    private final LocalFileSystem fast;

    FastLocalFileSystemTest() throws IOException {
        stock = FileSystem.getLocal(new Configuration());
        Configuration conf = new Configuration();
        FastLocalFileSystem.install(conf);
        fast = FileSystem.getLocal(conf);
    }

    @Test
    void winsOverTheCachedStockOneButNotOverTheUsersChoice() throws IOException {
        assertThat(fast).isInstanceOf(FastLocalFileSystem.class);
        assertThat(FileSystem.getLocal(new Configuration())).isSameAs(stock);

        Configuration chosen = new Configuration();
        chosen.set("fs.file.impl", LocalFileSystem.class.getName());
        FastLocalFileSystem.install(chosen);
        assertThat(FileSystem.getLocal(chosen)).isExactlyInstanceOf(LocalFileSystem.class);
    }

    @Test
    void describesFilesAsTheStockOneDoes() throws IOException {
        write(fast, path("a b%/data"), "12345");
        fast.setPermission(path("a b%"), new FsPermission("1750"));
        fast.setPermission(path("a b%/data"), new FsPermission("640"));
        for (Path path : List.of(path("a b%"), path("a b%/data"))) {
            assertThat(describe(fast.getFileStatus(path))).isEqualTo(describe(stock.getFileStatus(path)));
            assertThat(describe(fast.listStatus(path)[0])).isEqualTo(describe(stock.listStatus(path)[0]));
        }
        assertThat(stock.getFileStatus(path("a b%")).getPermission()).hasToString("rwxr-x--T");
        assertThat(fast.exists(path("a b%/data/below"))).isFalse();
        assertThatThrownBy(() -> fast.listStatus(path("missing"))).isInstanceOf(FileNotFoundException.class);
    }

    @Test
    void listsOddNamesAsTheStockOneDoes() throws IOException {
        for (String name : List.of("a:b", "c#d?e", "f%20g", "h\\i", "[j]")) {
            Files.writeString(folder.resolve(name), name);
        }
        Files.createSymbolicLink(folder.resolve("dangling"), java.nio.file.Path.of("nothing"));
        Path roundabout = new Path(folder + "/../" + folder.getFileName());
        assertThat(Stream.of(fast.listStatus(roundabout)).map(FastLocalFileSystemTest::describe))
                .hasSize(5)
                .hasSameElementsAs(Stream.of(stock.listStatus(roundabout))
                        .map(FastLocalFileSystemTest::describe)
                        .toList());
    }

    @Test
    void readsLinks() throws IOException {
        write(fast, path("data"), "12345");
        Files.createSymbolicLink(folder.resolve("link"), java.nio.file.Path.of("data"));
        assertThat(fast.getFileStatus(path("link")).getLen()).isEqualTo(5);
        assertThat(fast.getFileLinkStatus(path("link")).getSymlink()).isEqualTo(fast.makeQualified(path("data")));
        assertThat(fast.getLinkTarget(path("link"))).isEqualTo(new Path("data"));
        assertThat(fast.getFileLinkStatus(path("data")).isSymlink()).isFalse();
    }

    @Test
    void neitherReadsNorWritesChecksumsAndLeavesNoneStale() throws IOException {
        for (String name : List.of("edited", "replaced", "moved", "deleted")) {
            write(stock, path(name), "old");
        }
        Files.writeString(folder.resolve("edited"), "new");
        try (InputStream in = fast.open(path("edited"))) {
            assertThat(in).hasContent("new");
        }
        write(fast, path("replaced"), "new");
        fast.rename(path("moved"), path("arrived"));
        fast.delete(path("deleted"), false);
        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("edited", ".edited.crc", "replaced", "arrived", ".arrived.crc");
    }

    private Path path(String name) {
        return new Path(folder.resolve(name).toString());
    }

    private static void write(FileSystem fs, Path path, String text) throws IOException {
        try (OutputStream out = fs.create(path)) {
            out.write(text.getBytes(UTF_8));
        }
    }

    private static List<Object> describe(FileStatus status) {
        return List.of(
                status.getPath().toUri().toString(),
                status.getLen(),
                status.isDirectory(),
                status.getBlockSize(),
                status.getModificationTime(),
                status.getPermission(),
                status.getOwner(),
                status.getGroup());
    }
}
