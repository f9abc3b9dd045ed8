package io.millrace.formats.cache;

import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.UUID;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** Names one version of a file, so that no other version's bytes are ever found under that name. */
final class FileIdentity {
    /** Some file systems keep times to the second, so a new file can change again without its time showing it. */
    private static final long SETTLED_MILLIS = 2000;

    private FileIdentity() {}

    static boolean isCacheable(FileStatus file) {
        long modified = file.getModificationTime();
        boolean settled = modified > 0 && System.currentTimeMillis() - modified > SETTLED_MILLIS;
        // The bytes of an encryption zone are not to lie on any disk in the clear.
        return !file.isEncrypted() && (settled || !storesOwnMark(file).isEmpty());
    }

    static String of(FileStatus file) {
        String facts =
                file.getPath() + "\0" + file.getLen() + "\0" + file.getModificationTime() + "\0" + storesOwnMark(file);
        return UUID.nameUUIDFromBytes(facts.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** Tells a file from a replacement with the same length and time, as {@code distcp -p} makes them. */
    private static String storesOwnMark(FileStatus file) {
        if (file instanceof HdfsFileStatus hdfs) {
            return Long.toString(hdfs.getFileId());
        }
        return file instanceof EtagSource object ? Objects.requireNonNullElse(object.getEtag(), "") : "";
    }
}
