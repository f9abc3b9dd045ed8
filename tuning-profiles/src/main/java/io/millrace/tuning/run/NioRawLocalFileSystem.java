package io.millrace.tuning.run;

import static java.util.Objects.requireNonNull;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.FileTime;
import java.security.Principal;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Uses system calls where Hadoop, lacking its native library, runs {@code chmod}, {@code ls} and {@code readlink}. */
public final class NioRawLocalFileSystem extends RawLocalFileSystem {
    private static final String MODE = "unix:mode";
    private static final String STATUS =
            "unix:mode,uid,gid,size,isDirectory,isSymbolicLink,lastModifiedTime,lastAccessTime";
    private static final int PERMISSION_BITS = 0b1_111_111_111;
    private static final int SET_GROUP_ID = 1 << 10;

    // Looking up a name may ask a directory server, and a table has many files with one owner.
    private static final Map<Object, String> OWNERS = new ConcurrentHashMap<>();
    private static final Map<Object, String> GROUPS = new ConcurrentHashMap<>();

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return status(path);
    }

    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
        FileStatus status = status(path, LinkOption.NOFOLLOW_LINKS);
        if (status.isSymlink()) {
            status.setSymlink(
                    status.getSymlink().makeQualified(getUri(), status.getPath().getParent()));
        }
        return status;
    }

    @Override
    public Path getLinkTarget(Path path) throws IOException {
        return status(path, LinkOption.NOFOLLOW_LINKS).getSymlink();
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        FileStatus status = status(path);
        return status.isDirectory() ? super.listStatus(path) : new FileStatus[] {status};
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        java.nio.file.Path file = toNio(path);
        try {
            // As with chmod, a shared folder goes on handing its group to new files.
            int kept = Files.isDirectory(file) ? (int) Files.getAttribute(file, MODE) & SET_GROUP_ID : 0;
            Files.setAttribute(file, MODE, kept | permission.toShort());
        } catch (NoSuchFileException e) {
            throw notFound(path, e);
        }
    }

    private FileStatus status(Path path, LinkOption... options) throws IOException {
        java.nio.file.Path file = toNio(path);
        try {
            Map<String, Object> attributes = Files.readAttributes(file, STATUS, options);
            Function<String, Object> attribute = name -> requireNonNull(attributes.get(name));
            Path qualified = new Path(file.toString()).makeQualified(getUri(), getWorkingDirectory());
            return new FileStatus(
                    (long) attribute.apply("size"),
                    (boolean) attribute.apply("isDirectory"),
                    1,
                    getDefaultBlockSize(qualified),
                    ((FileTime) attribute.apply("lastModifiedTime")).toMillis(),
                    ((FileTime) attribute.apply("lastAccessTime")).toMillis(),
                    new FsPermission((short) ((int) attribute.apply("mode") & PERMISSION_BITS)),
                    name(OWNERS, attribute.apply("uid"), file, "unix:owner", options),
                    name(GROUPS, attribute.apply("gid"), file, "unix:group", options),
                    (boolean) attribute.apply("isSymbolicLink")
                            ? new Path(null, null, Files.readSymbolicLink(file).toString())
                            : null,
                    qualified);
        } catch (AccessDeniedException e) {
            throw new IOException("Permission denied: " + path, e);
        } catch (FileSystemException e) {
            // Besides a missing file, this is a parent that is no folder or a loop of links.
            throw notFound(path, e);
        }
    }

    private static String name(
            Map<Object, String> known, Object id, java.nio.file.Path file, String attribute, LinkOption... options)
            throws IOException {
        String name = known.get(id);
        if (name == null) {
            name = ((Principal) Files.getAttribute(file, attribute, options)).getName();
            known.put(id, name);
        }
        return name;
    }

    private java.nio.file.Path toNio(Path path) throws IOException {
        try {
            return pathToFile(path).toPath();
        } catch (InvalidPathException e) {
            throw new IOException("Java cannot spell " + path + " in this locale; try LC_ALL=C.UTF-8", e);
        }
    }

    private static FileNotFoundException notFound(Path path, IOException cause) {
        FileNotFoundException missing = new FileNotFoundException("File " + path + " does not exist");
        missing.initCause(cause);
        return missing;
    }
}
