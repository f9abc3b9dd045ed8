package io.millrace.columnar.shuffle;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocalDirAllocator;
import org.apache.hadoop.mapreduce.MRConfig;

/** Where tasks put their temporary files. For any number of threads. */
@FunctionalInterface
public interface SpillFolders {
    /** An empty private file, which the caller must remove, and encrypt if need be. */
    Path newFile() throws IOException;

    /** Hadoop's local folders, taken in turn. */
    static SpillFolders of(Configuration conf) {
        return () -> {
            URI folder = new LocalDirAllocator(MRConfig.LOCAL_DIR)
                    .getLocalPathForWrite("spill", conf)
                    .getParent()
                    .toUri();
            return Files.createTempFile(Path.of(folder.getPath()), "millrace-", ".spill");
        };
    }
}
