package io.millrace.formats.parquet.read;

import io.millrace.core.LocalChecksums;
import io.millrace.formats.FewerHdfsCalls;
import io.millrace.formats.FileVersion;
import io.millrace.formats.cache.CachedFile;
import io.millrace.formats.cache.DiskCache;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URI;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.jspecify.annotations.Nullable;

/**
 * Opens files, for any number of threads. It remembers their file system, which Hadoop is slow to look up, and opens
 * small local files itself, since Hadoop takes longer to open and close one than we take to read it.
 */
final class Storage {
    private record Mount(URI someFile, FileSystem fileSystem, FileSystem.@Nullable Statistics localStatistics) {
        boolean holds(URI file) {
            return Objects.equals(file.getScheme(), someFile.getScheme())
                    && Objects.equals(file.getRawAuthority(), someFile.getRawAuthority());
        }
    }

    private static final long SMALL_BYTES = 1 << 20;

    private final Configuration conf;
    private final CachedFile.Tally tally;
    private volatile @Nullable Mount latest;

    Storage(Configuration conf) {
        this(conf, (cachedBytes, fetchedBytes) -> {});
    }

    Storage(Configuration conf, CachedFile.Tally tally) {
        this.conf = conf;
        this.tally = tally;
    }

    static boolean isSmall(FileVersion file) {
        return file.length() <= SMALL_BYTES;
    }

    FileStatus status(Path file) throws IOException {
        return mount(file).fileSystem().getFileStatus(file);
    }

    /** Opens a file that was listed a moment ago. */
    OpenFile open(FileVersion version) throws IOException {
        Mount mount = mount(version.path());
        FileSystem.Statistics statistics = mount.localStatistics();
        if (statistics == null || !isSmall(version)) {
            FSDataInputStream stream = mount.fileSystem().open(version.path());
            return new OpenFile(version, stream::readFully, stream);
        }
        RandomAccessFile file = new RandomAccessFile(local(version), "r");
        OpenFile.Source source = (offset, target, at, length) -> {
            file.seek(offset);
            file.readFully(target, at, length);
            statistics.incrementBytesRead(length);
        };
        return new OpenFile(version, source, file);
    }

    /** Opens a file whose footer was read earlier, unless it has changed since. A remote one may be cached. */
    OpenFile reopen(FileVersion version) throws IOException {
        Mount mount = mount(version.path());
        Optional<FSDataInputStream> direct =
                mount.localStatistics() == null && DiskCache.of(conf).isEmpty()
                        ? FewerHdfsCalls.openUnchanged(mount.fileSystem(), version)
                        : Optional.empty();
        if (direct.isPresent()) {
            return new OpenFile(version, direct.get()::readFully, direct.get());
        }
        boolean plainlySame = mount.localStatistics() != null
                && version.matches(local(version).length(), local(version).lastModified());
        if (!plainlySame) {
            FileStatus now = version.requireUnchanged(mount.fileSystem());
            Optional<CachedFile> cached = mount.localStatistics() != null
                    ? Optional.empty()
                    : DiskCache.of(conf).flatMap(cache -> cache.open(mount.fileSystem(), now, tally));
            if (cached.isPresent()) {
                return new OpenFile(version, cached.get()::readFully, cached.get());
            }
        }
        return open(version);
    }

    /** The paths of a listing are absolute. */
    private static File local(FileVersion version) {
        return new File(version.path().toUri().getPath());
    }

    @SuppressWarnings("deprecation") // A task's counters of bytes read still come from these statistics.
    private Mount mount(Path file) throws IOException {
        Mount mount = latest;
        if (mount == null || !mount.holds(file.toUri())) {

            FileSystem direct = LocalChecksums.bypassedFor(file, conf);
            boolean plainDisk = direct instanceof RawLocalFileSystem
                    && "file".equals(file.toUri().getScheme());
            mount = new Mount(
                    file.toUri(), direct, plainDisk ? FileSystem.getStatistics("file", direct.getClass()) : null);
            latest = mount;
        }
        return mount;
    }
}
