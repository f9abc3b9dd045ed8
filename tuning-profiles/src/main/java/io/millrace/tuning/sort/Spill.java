package io.millrace.tuning.sort;

import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.SpillRecord;

/** A sorted file in Hadoop's map output format, with its index. */
record Spill(Path path, SpillRecord index, long bytes) {}
