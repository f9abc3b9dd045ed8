/** Describes what a run left, so that engines can be compared. */
@NullMarked
package io.millrace.benchmarks.result;

import org.jspecify.annotations.NullMarked;
