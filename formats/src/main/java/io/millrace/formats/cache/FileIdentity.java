package io.millrace.formats.cache;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** Names one version of a file, so that no other version's bytes are ever found under that name. */
public final class FileIdentity {
    /** Some file systems keep times to the second, so a new file can change again without its time showing it. */
    private static final long SETTLED_MILLIS = 2000;

    private FileIdentity() {}

    static boolean isCacheable(FileStatus file) {
        // The bytes of an encryption zone are not to lie on any disk in the clear.
        return !file.isEncrypted() && (isSettled(file) || !storesOwnMark(file).isEmpty());
    }

    /** Whether {@link #isSame} will tell this version from any later one. */
    public static boolean showsAnyChange(FileStatus file) {
        return isSettled(file) && !storesOwnMark(file).isEmpty();
    }

    /** The same version, which the same users may read as far as its mode tells. */
    public static boolean isSame(FileStatus earlier, FileStatus now) {
        return facts(earlier).equals(facts(now))
                && earlier.getPermission().equals(now.getPermission())
                && earlier.getOwner().equals(now.getOwner())
                && earlier.getGroup().equals(now.getGroup());
    }

    private static boolean isSettled(FileStatus file) {
        long modified = file.getModificationTime();
        return modified > 0 && System.currentTimeMillis() - modified > SETTLED_MILLIS;
    }

    static String of(FileStatus file) {
        String facts = facts(file).stream().map(Object::toString).collect(Collectors.joining("\0"));
        return UUID.nameUUIDFromBytes(facts.getBytes(StandardCharsets.UTF_8)).toString();
    }

    private static List<Object> facts(FileStatus file) {
        return List.of(file.getPath(), file.getLen(), file.getModificationTime(), storesOwnMark(file));
    }

    /** Tells a file from a replacement with the same length and time, as {@code distcp -p} makes them. */
    private static String storesOwnMark(FileStatus file) {
        if (file instanceof HdfsFileStatus hdfs) {
            return Long.toString(hdfs.getFileId());
        }
        return file instanceof EtagSource object ? Objects.requireNonNullElse(object.getEtag(), "") : "";
    }
}
