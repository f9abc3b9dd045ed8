package io.millrace.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The steps of publishing, each with one meaning on every file system. */
interface Store {
    /** Whether a rename, also of a folder, happens whole or not at all. */
    boolean renamesAtomically();

    @Nullable
    FileStatus status(Path path) throws IOException;

    /** A folder's entries, hidden ones included; none if it is missing. */
    List<FileStatus> list(Path folder) throws IOException;

    /** Makes a folder and its parents, with the usual permissions. */
    void makeFolder(Path folder) throws IOException;

    /** Makes a folder that only its owner may enter. Its parent exists. */
    void makePrivateFolder(Path folder) throws IOException;

    /** Creates or replaces a small file. */
    void write(Path file, byte[] content) throws IOException;

    String read(Path file) throws IOException;

    /** Fails if the destination exists or its parent does not. It never moves into the destination. */
    void rename(Path from, Path to) throws IOException;

    /** Removes a file or a whole folder, if it exists. */
    void delete(Path path) throws IOException;

    void deleteIfEmpty(Path folder) throws IOException;

    /** Does nothing where the trash is off. */
    void moveToTrash(Path path) throws IOException;

    default void write(Path file, String text) throws IOException {
        write(file, text.getBytes(UTF_8));
    }

    default boolean exists(Path path) throws IOException {
        return status(path) != null;
    }
}
