package io.millrace.formats.output;

import io.millrace.formats.Parallel;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The local file system, changed through NIO. Hadoop's own rename falls back to copying into the destination, and its
 * folders are open to others until a forked {@code chmod} has run. Checksum files are seen as ordinary files.
 */
final class LocalStore extends HadoopStore {
    LocalStore(LocalFileSystem fs, Configuration conf) {
        super(fs.getRawFileSystem(), conf);
    }

    static java.nio.file.Path nio(Path path) {
        return java.nio.file.Path.of(path.toUri().getPath());
    }

    @Override
    public void makeFolder(Path folder) throws IOException {
        Files.createDirectories(nio(folder));
    }

    @Override
    public void makePrivateFolder(Path folder) throws IOException {
        Files.createDirectory(
                nio(folder), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    @Override
    public void write(Path file, byte[] content) throws IOException {
        Files.write(nio(file), content);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        // Should a folder with content appear after this check, the system call refuses it too.
        if (Files.exists(nio(to), LinkOption.NOFOLLOW_LINKS)) {
            throw new FileAlreadyExistsException(to + " already exists");
        }
        Files.move(nio(from), nio(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(Path path) throws IOException {
        delete(nio(path));
    }

    /** Each removal may wait for the disk, so those of many partitions overlap. A link is removed, never followed. */
    private static void delete(java.nio.file.Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            List<java.nio.file.Path> children;
            try (Stream<java.nio.file.Path> listing = Files.list(path)) {
                children = listing.toList();
            } catch (NoSuchFileException justRemoved) {
                return;
            }
            if (children.size() > Parallel.WAITING_THREADS) {
                Parallel.change(children, LocalStore::delete);
            } else {
                for (java.nio.file.Path child : children) {
                    delete(child);
                }
            }
        }
        Files.deleteIfExists(path);
    }

    @Override
    public void deleteIfEmpty(Path folder) throws IOException {
        try {
            Files.deleteIfExists(nio(folder));
        } catch (DirectoryNotEmptyException inUse) {
            // It stays.
        }
    }
}
