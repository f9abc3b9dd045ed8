package io.millrace.history;

import io.millrace.core.HadoopPaths;
import io.millrace.tuning.run.NioRawLocalFileSystem;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** A folder whose files only their owner can read, and which appear whole or not at all. */
final class PrivateFolder {
    private static final FsPermission OWNERS_FOLDER = new FsPermission((short) 0b111_000_000);
    private static final FsPermission OWNERS_FILE = new FsPermission((short) 0b110_000_000);
    private static final int BUFFER_BYTES = 1 << 14;

    private final FileSystem fs;
    private final Path root;
    private final Path drafts;

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Files are drafted in the subfolder {@code drafts}, which is closed to others even if the folder is not. */
    PrivateFolder(Path folder, String drafts, Configuration conf) throws IOException {
        if (HadoopPaths.isLocal(folder, conf)) {
            // Hadoop's own would write checksum files, and start a process for each permission.
            fs = new NioRawLocalFileSystem();
            fs.initialize(URI.create("file:///"), conf);
        } else {
            fs = folder.getFileSystem(conf);
        }
        this.root = fs.makeQualified(folder);
        this.drafts = new Path(root, drafts);
    }

    Path path() {
        return root;
    }

    /** Empty if the folder has not been made yet. */
    List<String> names() throws IOException {
        // Hadoop would fetch the status of each local file, here and on opening it, which takes longer than reading it.
        String[] local =
                fs instanceof NioRawLocalFileSystem disk ? disk.pathToFile(root).list() : null;
        if (local != null) {
            return Arrays.asList(local);
        }
        try {
            return Arrays.stream(fs.listStatus(root))
                    .map(file -> file.getPath().getName())
                    .toList();
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    boolean has(String name) throws IOException {
        return fs.exists(new Path(root, name));
    }

    void delete(String name) throws IOException {
        fs.delete(new Path(root, name), false);
    }

    InputStream open(String name) throws IOException {
        return fs instanceof NioRawLocalFileSystem
                ? new FileInputStream(new File(root.toUri().getPath(), name))
                : fs.open(new Path(root, name), BUFFER_BYTES);
    }

    /** Of several writers of one name, the last wins. */
    void write(String name, Content content) throws IOException {
        if (!fs.exists(drafts)) {
            makeFolder(root);
            makeFolder(drafts);
        }
        Path draft = new Path(drafts, "." + Long.toHexString(new SplittableRandom().nextLong()) + ".draft");
        Path file = new Path(root, name);
        try {
            try (OutputStream out = fs.create(
                    draft,
                    OWNERS_FILE,
                    false,
                    BUFFER_BYTES,
                    fs.getDefaultReplication(draft),
                    fs.getDefaultBlockSize(draft),
                    null)) {
                content.writeTo(out);
            }
            // HDFS does not rename onto a file.
            if (!fs.rename(draft, file) && !(fs.delete(file, false) && fs.rename(draft, file))) {
                throw new IOException("Cannot rename a file to " + file);
            }
        } catch (IOException e) {
            fs.delete(draft, false);
            throw e;
        }
    }

    private void makeFolder(Path folder) throws IOException {
        if (!fs.exists(folder) && !fs.mkdirs(folder, OWNERS_FOLDER)) {
            throw new IOException("Cannot create " + folder);
        }
    }
}
