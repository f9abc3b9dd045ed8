package io.millrace.server;

import io.millrace.core.MillraceException;
import io.millrace.core.MillraceHome;
import io.millrace.jobs.cluster.FastLocalFileSystem;
import io.millrace.tuning.run.LibJars;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** The folders that tasks write results to, each named by its {@link ResultId}. */
final class ResultFolders {
    private static final String ROWS = "rows";

    private final FileSystem fs;
    private final Path root;
    private final Set<ResultId> drafts = ConcurrentHashMap.newKeySet();

    ResultFolders(Configuration conf, @Nullable Path chosenRoot) throws IOException {
        Path folder = chosenRoot == null ? defaultRoot(conf) : chosenRoot;
        Configuration own = new Configuration(conf);
        FastLocalFileSystem.install(own);
        FileSystem owner = folder.getFileSystem(own);
        fs = owner instanceof LocalFileSystem local ? local.getRaw() : owner;
        root = owner.makeQualified(folder);
    }

    private static Path defaultRoot(Configuration conf) throws IOException {
        return LibJars.isLocal(conf)
                ? new Path(MillraceHome.path().resolve("results").toUri())
                : new Path(FileSystem.get(conf).getHomeDirectory(), ".millrace/results");
    }

    /** Returns the output folder for a query, which does not exist yet. The draft is kept until it is deleted. */
    Path begin(ResultId draft) throws IOException {
        drafts.add(draft);
        if (!fs.mkdirs(folder(draft), new FsPermission("700"))) {
            throw new IOException("Cannot create a folder for the result in " + root);
        }
        return new Path(folder(draft), ROWS);
    }

    void rename(ResultId draft, ResultId id) throws IOException {
        rename(folder(draft), folder(id));
    }

    private void rename(Path from, Path to) throws IOException {
        if (!fs.rename(from, to)) {
            throw new IOException("Cannot rename " + from);
        }
    }

    /** In the order of their rows; none if the result is gone. */
    List<FileStatus> files(ResultId id) throws IOException {
        return list(new Path(folder(id), ROWS))
                .filter(file -> file.getPath().getName().startsWith("part-"))
                .toList();
    }

    List<Fetch.Part> parts(List<FileStatus> files) {
        return files.stream().map(FileStatus::getPath).map(this::part).toList();
    }

    /** A local file is read straight into Arrow's memory. */
    private Fetch.Part part(Path file) {
        return () -> fs instanceof RawLocalFileSystem disk
                ? Files.newByteChannel(disk.pathToFile(file).toPath())
                : Channels.newChannel(fs.open(file, 1 << 16));
    }

    /** The result goes all at once, since a fetch that listed only some of its files would take the wrong ones. */
    void delete(ResultId id) throws IOException {
        drafts.remove(id);
        Path expired = folder(ResultId.expiringIn(Duration.ZERO));
        try {
            if (fs.exists(folder(id))) {
                rename(folder(id), expired);
            }
        } catch (IOException failure) {
            if (fs.exists(folder(id))) {
                throw failure;
            }
        }
        fs.delete(expired, true);
    }

    void removeExpired(Consumer<String> log) {
        try {
            for (FileStatus entry : list(root).toList()) {
                Optional<ResultId> id = ResultId.parse(entry.getPath().getName());
                if (id.isPresent() && id.get().hasExpired() && !drafts.contains(id.get())) {
                    delete(id.get());
                }
            }
        } catch (IOException | RuntimeException e) {
            log.accept("Warning: expired results in " + root + " could not be removed: "
                    + MillraceException.from(e).detail());
        }
    }

    private Path folder(ResultId id) {
        return new Path(root, id.toString());
    }

    private Stream<FileStatus> list(Path folder) throws IOException {
        try {
            return Arrays.stream(fs.listStatus(folder)).sorted();
        } catch (FileNotFoundException absent) {
            return Stream.empty();
        }
    }
}
