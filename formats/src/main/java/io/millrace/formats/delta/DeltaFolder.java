package io.millrace.formats.delta;

import io.millrace.core.HadoopPaths;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Tells a Delta table from other folders, without loading Delta Kernel. */
public final class DeltaFolder {
    public static final String LOG = "_delta_log";

    private DeltaFolder() {}

    /** False for what is no plain path, such as a glob. */
    public static boolean isTable(Configuration conf, String path) throws IOException {
        try {
            return isTable(conf, new Path(path));
        } catch (IllegalArgumentException noPath) {
            return false;
        }
    }

    public static boolean isTable(Configuration conf, Path folder) throws IOException {
        FileSystem fileSystem = HadoopPaths.fileSystem(folder, conf);
        try {
            // HDFS takes a look below a file for a lack of permission.
            return fileSystem.getFileStatus(folder).isDirectory() && fileSystem.exists(new Path(folder, LOG));
        } catch (FileNotFoundException missing) {
            return false;
        }
    }
}
