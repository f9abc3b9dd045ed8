package io.millrace.formats.output;

import io.millrace.core.HadoopPaths;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Compares paths by where they lead, whatever links, mount tables and spellings they go through. */
final class RealPaths {
    private RealPaths() {}

    /** The qualified path, with the links and mount points of its existing part followed. */
    static Path resolve(Configuration conf, Path path) throws IOException {
        FileSystem fs = HadoopPaths.fileSystem(path, conf);
        Path qualified = fs.makeQualified(path);
        if (fs.exists(qualified)) {
            return fs instanceof LocalFileSystem ? resolveLocal(LocalStore.nio(qualified)) : fs.resolvePath(qualified);
        }
        Path parent = qualified.getParent();
        return parent == null ? qualified : child(resolve(conf, parent), qualified.getName());
    }

    /** Unlike Hadoop's constructor, this does not take a colon in the name for the end of a scheme. */
    static Path child(Path folder, String name) {
        return name.isEmpty() ? folder : new Path(folder, new Path(null, null, "./" + name));
    }

    /** The resolved files and folders that an input names, be it a path or a glob. */
    static List<Path> matches(Configuration conf, Path input) throws IOException {
        FileSystem fs = HadoopPaths.fileSystem(input, conf);
        if (fs.exists(input)) {
            return List.of(resolve(conf, input));
        }
        List<Path> resolved = new ArrayList<>();
        for (FileStatus match : Objects.requireNonNullElse(fs.globStatus(input), new FileStatus[0])) {
            resolved.add(resolve(conf, match.getPath()));
        }
        return resolved;
    }

    /** Where the symbolic links below a resolved local folder lead. */
    static List<Path> linkedFrom(Path folder) throws IOException {
        List<Path> destinations = new ArrayList<>();
        if (folder.toUri().getScheme().equals("file")) {
            Files.walkFileTree(
                    LocalStore.nio(folder),
                    Set.of(FileVisitOption.FOLLOW_LINKS),
                    Integer.MAX_VALUE,
                    new LinkCollector(destinations));
        }
        return destinations;
    }

    /** Whether one resolved path is the other or lies above it. */
    static boolean holds(Configuration conf, Path outer, Path inner) throws IOException {
        String outerPath = outer.isRoot() ? "/" : outer.toUri().getPath() + "/";
        return (inner.toUri().getPath() + "/").startsWith(outerPath)
                && service(conf, outer).equals(service(conf, inner));
    }

    private static String service(Configuration conf, Path path) throws IOException {
        FileSystem fs = HadoopPaths.fileSystem(path, conf);
        return Objects.requireNonNullElse(
                fs.getCanonicalServiceName(), fs.getUri().toString());
    }

    private static Path resolveLocal(java.nio.file.Path path) throws IOException {
        return new Path("file", null, path.toRealPath().toString());
    }

    private static final class LinkCollector extends SimpleFileVisitor<java.nio.file.Path> {
        private final List<Path> destinations;

        LinkCollector(List<Path> destinations) {
            this.destinations = destinations;
        }

        @Override
        public FileVisitResult preVisitDirectory(java.nio.file.Path folder, BasicFileAttributes attributes)
                throws IOException {
            return visitFile(folder, attributes);
        }

        @Override
        public FileVisitResult visitFile(java.nio.file.Path file, BasicFileAttributes attributes) throws IOException {
            if (Files.isSymbolicLink(file) && Files.exists(file)) {
                destinations.add(resolveLocal(file));
            }
            return FileVisitResult.CONTINUE;
        }

        /** What cannot be visited cannot be read as input either. */
        @Override
        public FileVisitResult visitFileFailed(java.nio.file.Path file, IOException failure) {
            return FileVisitResult.CONTINUE;
        }
    }
}
