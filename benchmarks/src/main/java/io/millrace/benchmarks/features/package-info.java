/** Times the disk cache, the history, Delta's upkeep and the other commands. */
@NullMarked
package io.millrace.benchmarks.features;

import org.jspecify.annotations.NullMarked;
