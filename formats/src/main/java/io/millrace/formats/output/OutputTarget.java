package io.millrace.formats.output;

import org.apache.hadoop.fs.Path;

/**
 * Where a result goes, and what may happen to the data that is there.
 *
 * @param replaceAll lets an overwrite remove a folder that holds more than data files
 * @param allowEmpty lets an overwrite replace data with zero rows
 * @param mergeSchema lets an append differ in schema from what is there
 */
public record OutputTarget(Path path, OutputMode mode, boolean replaceAll, boolean allowEmpty, boolean mergeSchema) {}
