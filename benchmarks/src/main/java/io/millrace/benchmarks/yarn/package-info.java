/** Runs the workloads on YARN and HDFS. */
@NullMarked
package io.millrace.benchmarks.yarn;

import org.jspecify.annotations.NullMarked;
