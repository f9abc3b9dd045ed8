package io.millrace.formats.cache;

import static java.util.Objects.requireNonNull;

import com.sun.security.auth.module.UnixSystem;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.Setting;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;

/** One user's cache on this machine. Any number of threads and processes may use it at once. */
public final class DiskCache {
    public static final String FOLDER_KEY = "millrace.cache.dir";
    public static final Setting SIZE = new Setting("millrace.cache.size", ByteSize.MIB, 1024 * 1024 * ByteSize.GIB);

    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    /** What a cache holds. */
    public record Contents(long files, long bytes) {}

    private final Path folder;
    private final long limitBytes;

    private DiskCache(Path folder, long limitBytes) {
        this.folder = folder;
        this.limitBytes = limitBytes;
    }

    /** The cache that the configuration names, if any. This does not touch the disk. */
    public static Optional<DiskCache> of(Configuration conf) {
        String root = conf.getTrimmed(FOLDER_KEY, "");
        OptionalLong size = SIZE.get(conf);
        if (root.isEmpty() && size.isEmpty()) {
            return Optional.empty();
        }
        if (!root.startsWith("/") || size.isEmpty()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "The disk cache needs an absolute folder (" + FOLDER_KEY + ") and a size (" + SIZE.key()
                            + "). Give both, or neither.");
        }
        try {
            // Some clusters run every user's containers under one account, and a user's client under another.
            String user = UserGroupInformation.getCurrentUser().getShortUserName();
            String name = URLEncoder.encode(user, StandardCharsets.UTF_8) + "-" + new UnixSystem().getUid();
            return Optional.of(new DiskCache(Path.of(root, name), size.getAsLong()));
        } catch (IOException e) {
            throw MillraceException.from(e);
        }
    }

    public Path folder() {
        return folder;
    }

    public long limitBytes() {
        return limitBytes;
    }

    /** Makes the user's folder, and fails unless it is private to this account. */
    void prepare() throws IOException {
        Files.createDirectories(requireNonNull(folder.getParent()));
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
        int owner = (int) Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS);
        if (Integer.toUnsignedLong(owner) != new UnixSystem().getUid()
                || !Files.getPosixFilePermissions(folder, LinkOption.NOFOLLOW_LINKS)
                        .equals(OWNER_ONLY)) {
            throw new IOException(folder + " is not private to this account, so nothing is cached there. Remove it.");
        }
    }

    /** Reads a file through the cache, or gives nothing if that file or this machine cannot have one. */
    public Optional<CachedFile> open(FileSystem remote, FileStatus file, CachedFile.Tally tally) {
        if (!FileIdentity.isCacheable(file)) {
            return Optional.empty();
        }
        try {
            prepare();
        } catch (IOException unusable) {
            return Optional.empty();
        }
        return Optional.of(new CachedFile(folder, new Ledger(folder, limitBytes), remote, file, tally));
    }

    public Contents contents() throws IOException {
        prepare();
        List<Segment.Stored> segments = Segment.list(folder);
        return new Contents(
                segments.stream().map(Segment.Stored::identity).distinct().count(),
                segments.stream().mapToLong(Segment.Stored::bytes).sum());
    }

    /** Removes what is cached, and no other file. Tasks that are reading carry on from the remote files. */
    public void clear() throws IOException {
        prepare();
        new Ledger(folder, limitBytes).clear();
    }
}
