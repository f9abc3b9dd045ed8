package io.millrace.tuning.sort;

import io.millrace.tuning.merge.Segment;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.SpillRecord;

/** A sorted file in Hadoop's map output format, with its index. */
record Spill(Path path, SpillRecord index, long bytes) {
    Segment segment(int partition) {
        return Segment.of(path, index.getIndex(partition));
    }
}
