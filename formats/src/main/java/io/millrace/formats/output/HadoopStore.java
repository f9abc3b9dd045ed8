package io.millrace.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.HadoopPaths;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** HDFS, or any other file system that keeps Hadoop's contract. */
class HadoopStore implements Store {
    private static final Set<String> ATOMIC_SCHEMES = Set.of("file", "hdfs", "webhdfs", "swebhdfs");

    private final FileSystem fs;
    private final Configuration conf;

    HadoopStore(FileSystem fs, Configuration conf) {
        this.fs = fs;
        this.conf = conf;
    }

    static Store of(Configuration conf, Path path) throws IOException {
        FileSystem fs = HadoopPaths.fileSystem(path, conf);
        return fs instanceof LocalFileSystem local ? new LocalStore(local, conf) : new HadoopStore(fs, conf);
    }

    @Override
    public boolean renamesAtomically() {
        return ATOMIC_SCHEMES.contains(fs.getUri().getScheme());
    }

    @Override
    public @Nullable FileStatus status(Path path) throws IOException {
        try {
            return fs.getFileStatus(path);
        } catch (FileNotFoundException missing) {
            return null;
        }
    }

    @Override
    public List<FileStatus> list(Path folder) throws IOException {
        try {
            return List.of(fs.listStatus(folder));
        } catch (FileNotFoundException missing) {
            return List.of();
        }
    }

    @Override
    public void makeFolder(Path folder) throws IOException {
        if (!fs.mkdirs(folder)) {
            throw new IOException("Cannot create " + folder);
        }
    }

    @Override
    public void makePrivateFolder(Path folder) throws IOException {
        if (!fs.mkdirs(folder, new FsPermission("700"))) {
            throw new IOException("Cannot create " + folder);
        }
    }

    @Override
    public void write(Path file, byte[] content) throws IOException {
        try (OutputStream out = fs.create(file, true)) {
            out.write(content);
        }
    }

    @Override
    public String read(Path file) throws IOException {
        try (InputStream in = fs.open(file)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        FileUtil.rename(fs, from, to, Options.Rename.NONE);
    }

    @Override
    public void delete(Path path) throws IOException {
        if (!fs.delete(path, true) && exists(path)) {
            throw new IOException("Cannot delete " + path);
        }
    }

    @Override
    public void deleteIfEmpty(Path folder) throws IOException {
        try {
            if (list(folder).isEmpty()) {
                fs.delete(folder, false);
            }
        } catch (PathIsNotEmptyDirectoryException justFilled) {
            // Another run has begun to use it.
        }
    }

    @Override
    public void moveToTrash(Path path) throws IOException {
        Trash.moveToAppropriateTrash(fs, path, conf);
    }
}
