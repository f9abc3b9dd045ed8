package io.millrace.tuning.run;

import static java.util.Objects.requireNonNull;

import io.millrace.core.ConfirmsListings;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.FileTime;
import java.security.Principal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Uses system calls where Hadoop, lacking its native library, runs {@code chmod}, {@code ls} and {@code readlink}. */
public final class NioRawLocalFileSystem extends RawLocalFileSystem implements ConfirmsListings {
    private static final String MODE = "unix:mode";
    private static final String STATUS =
            "unix:mode,uid,gid,isDirectory,isSymbolicLink,lastAccessTime," + LocalFileStatus.VERSION;
    private static final int PERMISSION_BITS = 0b1_111_111_111;
    private static final int SET_GROUP_ID = 1 << 10;

    // Looking up a name may ask a directory server, and a table has many files with one owner.
    private static final Map<Object, String> OWNERS = new ConcurrentHashMap<>();
    private static final Map<Object, String> GROUPS = new ConcurrentHashMap<>();

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return status(pathToFile(path));
    }

    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
        FileStatus status = status(pathToFile(path), LinkOption.NOFOLLOW_LINKS);
        if (status.isSymlink()) {
            status.setSymlink(
                    status.getSymlink().makeQualified(getUri(), status.getPath().getParent()));
        }
        return status;
    }

    @Override
    public Path getLinkTarget(Path path) throws IOException {
        return status(pathToFile(path), LinkOption.NOFOLLOW_LINKS).getSymlink();
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        // Hadoop parses several URIs for each name, which takes as long as the system calls.
        File folder = pathToFile(path);
        String[] names = folder.list();
        if (names == null) {
            FileStatus status = getFileStatus(path);
            if (!status.isDirectory()) {
                return new FileStatus[] {status};
            }
            // This says why a folder cannot be listed.
            names = FileUtil.list(folder);
        }
        List<FileStatus> children = new ArrayList<>();
        for (String name : names) {
            try {
                children.add(status(new File(folder, name)));
            } catch (FileNotFoundException ignored) {
                // It was removed meanwhile, or is a link to nothing.
            }
        }
        return children.toArray(new FileStatus[0]);
    }

    @Override
    public boolean stillLists(Path path, Predicate<String> matters, List<FileStatus> earlier) {
        File folder = pathToFile(path);
        String[] names = folder.list();
        if (names == null) {
            return false;
        }
        Arrays.sort(names);
        Iterator<FileStatus> entries = earlier.iterator();
        for (String name : names) {
            if (matters.test(name) && !(entries.hasNext() && isUnchanged(entries.next(), new File(folder, name)))) {
                return false;
            }
        }
        return !entries.hasNext();
    }

    private static boolean isUnchanged(FileStatus earlier, File file) {
        try {
            return earlier instanceof LocalFileStatus local
                    && local.getPath().toUri().getPath().equals(file.getPath())
                    && local.isVersion(Files.readAttributes(toNio(file), "unix:" + LocalFileStatus.VERSION));
        } catch (IOException gone) {
            return false;
        }
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        java.nio.file.Path file = toNio(pathToFile(path));
        try {
            // As with chmod, a shared folder goes on handing its group to new files.
            int kept = Files.isDirectory(file) ? (int) Files.getAttribute(file, MODE) & SET_GROUP_ID : 0;
            Files.setAttribute(file, MODE, kept | permission.toShort());
        } catch (NoSuchFileException e) {
            throw notFound(file, e);
        }
    }

    private FileStatus status(File path, LinkOption... options) throws IOException {
        java.nio.file.Path file = toNio(path);
        try {
            Map<String, Object> attributes = Files.readAttributes(file, STATUS, options);
            Function<String, Object> attribute = name -> requireNonNull(attributes.get(name));
            Path qualified = qualify(file);
            FileStatus status = new FileStatus(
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
            return new LocalFileStatus(status, attributes);
        } catch (AccessDeniedException e) {
            throw new IOException("Permission denied: " + path, e);
        } catch (FileSystemException e) {
            // Besides a missing file, this is a parent that is no folder or a loop of links.
            throw notFound(file, e);
        }
    }

    /** Given text, Hadoop would compile and match patterns to tidy a path that is tidy already. */
    private Path qualify(java.nio.file.Path file) throws IOException {
        try {
            return new Path(new URI(getUri().getScheme(), "", file.toString(), null, null));
        } catch (URISyntaxException e) {
            throw new IOException(e);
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

    private static java.nio.file.Path toNio(File path) throws IOException {
        try {
            return path.toPath();
        } catch (InvalidPathException e) {
            throw new IOException("Java cannot spell " + path + " in this locale; try LC_ALL=C.UTF-8", e);
        }
    }

    private static FileNotFoundException notFound(java.nio.file.Path path, IOException cause) {
        FileNotFoundException missing = new FileNotFoundException("File " + path + " does not exist");
        missing.initCause(cause);
        return missing;
    }
}
