package io.millrace.core;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ReflectionUtils;

/** Finds the file systems of paths. */
public final class HadoopPaths {
    /** The setting that names the class of the local file system. */
    public static final String LOCAL_CLASS = "fs.file.impl";

    /** The setting that keeps the local file system out of Hadoop's cache. */
    public static final String LOCAL_UNCACHED = "fs.file.impl.disable.cache";

    private HadoopPaths() {}

    /**
     * As {@link Path#getFileSystem}. That first creates one of each kind on the classpath, which logs the user in and
     * takes a tenth of a small run. A local one that the configuration names and keeps from the cache needs none of it.
     */
    public static FileSystem fileSystem(Path path, Configuration conf) throws IOException {
        if (!isLocal(path, conf) || conf.get(LOCAL_CLASS) == null || !conf.getBoolean(LOCAL_UNCACHED, false)) {
            return path.getFileSystem(conf);
        }
        FileSystem local = ReflectionUtils.newInstance(conf.getClass(LOCAL_CLASS, null, FileSystem.class), conf);
        local.initialize(URI.create("file:///"), conf);
        return local;
    }

    public static boolean isLocal(Path path, Configuration conf) {
        URI uri = path.toUri();
        boolean relative = uri.getScheme() == null && uri.getAuthority() == null;
        return "file".equals((relative ? FileSystem.getDefaultUri(conf) : uri).getScheme());
    }
}
