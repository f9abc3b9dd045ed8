package io.millrace.formats.delta;

import java.util.List;
import org.apache.hadoop.fs.Path;

/** The files that a vacuum removed, or in a dry run would remove, in order, and their total size. */
public record VacuumResult(List<Path> files, long bytes) {}
