package io.millrace.formats.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
    private static final int MIB = 1 << 20;

    @TempDir
    Path folder;

    private final Configuration conf = new Configuration(false);
    private final FileSystem remote = new RawLocalFileSystem();
    private final AtomicLong fetched = new AtomicLong();

    @BeforeEach
    void nameTheCache() throws IOException {
        remote.initialize(URI.create("file:///"), conf);
        conf.set(DiskCache.FOLDER_KEY, folder.resolve("cache").toString());
        conf.set(DiskCache.SIZE.key(), "20m");
    }

    @Test
    void servesAnyRangeAndFetchesItOnce() throws IOException {
        byte[] content = write("a", 9 * MIB + 77, 1);
        readAtRandom("a", content, 1, 60);
        assertThat(fetched.getAndSet(0)).isPositive();
        readAtRandom("a", content, 1, 60);
        assertThat(fetched).hasValue(0);
        assertThat(read("a")).isEqualTo(content);
    }

    @Test
    void keepsLittleMoreThanWasRead() throws IOException {
        write("a", 9 * MIB, 1);
        try (CachedFile file = open("a")) {
            file.readFully(5 * MIB + 1, new byte[100], 0, 100);
        }
        assertThat(cache().contents()).isEqualTo(new DiskCache.Contents(1, Segment.TABLE_BYTES + Segment.BLOCK_BYTES));
    }

    @Test
    void neverServesAFileThatChanged() throws IOException {
        write("a", MIB, 1);
        read("a");
        byte[] second = write("a", MIB, 2);
        assertThat(read("a")).isEqualTo(second);

        write("a", MIB, 3);
        try (CachedFile file = open("a")) {
            write("a", MIB, 4);
            assertThatThrownBy(() -> file.readFully(0, new byte[1], 0, 1)).hasMessageContaining("changed");
        }
    }

    @Test
    void leavesAloneAFileWhoseTimeCannotYetShowAChange() throws IOException {
        Files.write(folder.resolve("a"), new byte[10]);
        folder.resolve("a").toFile().setLastModified(System.currentTimeMillis() + 60_000);
        assertThat(cache().open(remote, status("a"), (hit, miss) -> {})).isEmpty();
    }

    @Test
    void evictsWhatWasUsedLongestAgo() throws IOException {
        for (String name : List.of("a", "b", "c", "d")) {
            write(name, 4 * MIB, 1);
            read(name);
            for (Segment.Stored segment : Segment.list(cache().folder())) {
                segment.file().setLastModified(segment.usedMillis() - 10_000);
            }
        }
        read("a");
        write("e", 4 * MIB, 1);
        read("e");
        assertThat(cache().contents().bytes()).isBetween(12L * MIB, 20L * MIB);

        fetched.set(0);
        read("a");
        read("e");
        assertThat(fetched).hasValue(0);
        read("b");
        assertThat(fetched).hasValue(4 * MIB);
    }

    @Test
    void givesTheRightBytesFromADamagedCache() throws IOException {
        byte[] content = write("a", 5 * MIB, 1);
        Random random = new Random(7);
        for (int round = 0; round < 30; round++) {
            assertThat(read("a")).isEqualTo(content);
            for (java.io.File file : cache().folder().toFile().listFiles()) {
                try (RandomAccessFile victim = new RandomAccessFile(file, "rw")) {
                    long length = Math.max(1, victim.length());
                    victim.seek(random.nextLong(round % 2 == 0 ? length : Math.min(length, 1024)));
                    victim.writeLong(random.nextLong());
                    if (round % 5 == 0) {
                        victim.setLength(random.nextLong(length));
                    }
                }
            }
        }
    }

    @Test
    void readsOnWhenNothingCanBeWritten() throws IOException {
        byte[] content = write("a", MIB, 1);
        cache().prepare();
        Files.createDirectory(cache().folder().resolve("total"));
        assertThat(read("a")).isEqualTo(content);
        assertThat(cache().contents().bytes()).isZero();
    }

    @Test
    void isPrivateAndRefusesAFolderThatIsNot() throws IOException {
        write("a", 10, 1);
        read("a");
        Path own = cache().folder();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(own)))
                .isEqualTo("rwx------");
        Files.setPosixFilePermissions(own, PosixFilePermissions.fromString("rwxr-xr-x"));
        assertThat(cache().open(remote, status("a"), (hit, miss) -> {})).isEmpty();
        assertThatThrownBy(cache()::contents).hasMessageContaining("not private");
    }

    @Test
    void clearsOnlyItsOwnFiles() throws IOException {
        write("a", MIB, 1);
        read("a");
        Path note = Files.writeString(cache().folder().resolve("notes.segment"), "mine");
        cache().clear();
        assertThat(cache().contents()).isEqualTo(new DiskCache.Contents(0, 0));
        assertThat(note).exists();
    }

    @Test
    void staysRightAndWithinItsSizeAmongThreadsAndProcesses() throws Exception {
        conf.set(DiskCache.SIZE.key(), "6m");
        byte[] content = write("a", 13 * MIB, 1);
        Process other = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        DiskCacheTest.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        for (int round = 0; other.isAlive(); round++) {
            IntStream.range(round * 4, round * 4 + 4).parallel().forEach(seed -> readAtRandom("a", content, seed, 10));
        }
        assertThat(other.waitFor())
                .as(new String(other.getInputStream().readAllBytes(), UTF_8))
                .isZero();
        assertThat(cache().contents().bytes()).isBetween(1L, 6L * MIB);
    }

    /** The other process of the test above. */
    public static void main(String[] args) throws IOException {
        DiskCacheTest test = new DiskCacheTest();
        test.folder = Path.of(args[0]);
        test.nameTheCache();
        test.conf.set(DiskCache.SIZE.key(), "6m");
        test.readAtRandom("a", Files.readAllBytes(test.folder.resolve("a")), -1, 150);
    }

    private void readAtRandom(String name, byte[] content, int seed, int reads) {
        Random random = new Random(seed);
        try (CachedFile file = open(name)) {
            for (int i = 0; i < reads; i++) {
                int from = random.nextInt(content.length);
                int length = Math.min(content.length - from, random.nextInt(1 << random.nextInt(4, 23)));
                byte[] bytes = new byte[3 + length];
                file.readFully(from, bytes, 3, length);
                assertThat(Arrays.mismatch(bytes, 3, bytes.length, content, from, from + length))
                        .isEqualTo(-1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] write(String name, int length, int version) throws IOException {
        byte[] content = new byte[length];
        new Random(name.hashCode() + version).nextBytes(content);
        Files.write(folder.resolve(name), content).toFile().setLastModified(1_000_000 + version);
        return content;
    }

    private byte[] read(String name) throws IOException {
        byte[] bytes = new byte[(int) status(name).getLen()];
        try (CachedFile file = open(name)) {
            file.readFully(0, bytes, 0, bytes.length);
        }
        return bytes;
    }

    private CachedFile open(String name) throws IOException {
        return cache().open(remote, status(name), (hit, miss) -> fetched.addAndGet(miss))
                .orElseThrow();
    }

    private FileStatus status(String name) throws IOException {
        return remote.getFileStatus(
                new org.apache.hadoop.fs.Path(folder.resolve(name).toUri()));
    }

    private DiskCache cache() {
        return DiskCache.of(conf).orElseThrow();
    }
}
