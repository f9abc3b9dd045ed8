package io.millrace.formats.parquet.read;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Opens files, for any number of threads. It remembers their file system, which Hadoop is slow to look up. */
final class Storage {
    private record Mount(URI someFile, FileSystem fileSystem) {
        boolean holds(URI file) {
            return Objects.equals(file.getScheme(), someFile.getScheme())
                    && Objects.equals(file.getRawAuthority(), someFile.getRawAuthority());
        }
    }

    private final Configuration conf;
    private volatile @Nullable Mount latest;

    Storage(Configuration conf) {
        this.conf = conf;
    }

    /** Opens a file that was listed a moment ago. */
    OpenFile open(FileVersion version) throws IOException {
        return new OpenFile(version, fileSystem(version.path()).open(version.path()));
    }

    /** Opens a file whose footer was read earlier, unless it has changed since. */
    OpenFile reopen(FileVersion version) throws IOException {
        FileVersion now = FileVersion.of(fileSystem(version.path()).getFileStatus(version.path()));
        if (now.length() != version.length() || now.modifiedSeconds() != version.modifiedSeconds()) {
            throw new MillraceException(
                    ErrorCode.IO_ERROR,
                    version.path() + " changed after the job was planned. Run again once nothing is writing to it.");
        }
        return open(version);
    }

    private FileSystem fileSystem(Path file) throws IOException {
        Mount mount = latest;
        if (mount == null || !mount.holds(file.toUri())) {
            FileSystem found = file.getFileSystem(conf);
            // The checksumming wrapper would open the file and its .crc again for every read. Pages carry their own
            // CRCs.
            mount = new Mount(file.toUri(), found instanceof LocalFileSystem local ? local.getRaw() : found);
            latest = mount;
        }
        return mount.fileSystem();
    }
}
