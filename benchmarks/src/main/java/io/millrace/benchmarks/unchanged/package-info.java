/** Times unchanged MapReduce jars under Millrace and under stock Hadoop. */
@NullMarked
package io.millrace.benchmarks.unchanged;

import org.jspecify.annotations.NullMarked;
