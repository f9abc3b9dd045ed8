/** Starts processes from this checkout, and measures what they cost. */
@NullMarked
package io.millrace.benchmarks.process;

import org.jspecify.annotations.NullMarked;
