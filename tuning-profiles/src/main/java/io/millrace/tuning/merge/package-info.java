/** Reads and merges the sorted segments of Hadoop's map output files. Internal to Millrace. */
@NullMarked
package io.millrace.tuning.merge;

import org.jspecify.annotations.NullMarked;
