package io.millrace.jobs.internal;

import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.block.BlockFileReader;
import io.millrace.jobs.stage.BlockFile;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.JoinTable;
import java.io.FileInputStream;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.Progressable;

/** Reads the build side of a broadcast join into a table. */
final class BroadcastLoader {
    private interface Opener {
        BatchReader open(BlockFile file) throws IOException;
    }

    private BroadcastLoader() {}

    /** From the distributed cache, which links each file into a container's working folder under its own name. */
    static JoinTable fromCache(Step.BroadcastJoin join, Progressable progress) throws IOException {
        return load(
                join,
                file -> new BlockFileReader(new FileInputStream(file.path().getName()), file.length()),
                progress);
    }

    /** From where the files were written. The local runner's cache would only copy them, and link them into the user's folder. */
    static JoinTable fromSource(Step.BroadcastJoin join, Configuration conf, Progressable progress) throws IOException {
        return load(join, file -> file.open(conf), progress);
    }

    private static JoinTable load(Step.BroadcastJoin join, Opener opener, Progressable progress) throws IOException {
        JoinSpec.Input input = join.spec().input(join.buildSide());
        BatchBuffer rows = new BatchBuffer(input.types());
        for (BlockFile file : join.files()) {
            try (BatchReader reader = opener.open(file)) {
                reader.drainTo(batch -> {
                    progress.progress();
                    rows.add(batch);
                });
            }
        }
        return new JoinTable(input, rows);
    }
}
