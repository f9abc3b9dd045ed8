package io.millrace.jobs.stage;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.block.BlockFileReader;
import io.millrace.core.HadoopPaths;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A file of blocks that an earlier stage wrote. Its name is unique within the run. */
public record BlockFile(URI uri, long length) implements Serializable {
    public Path path() {
        return new Path(uri);
    }

    public BatchReader open(Configuration conf) throws IOException {
        return new BlockFileReader(HadoopPaths.fileSystem(path(), conf).open(path()), length);
    }
}
