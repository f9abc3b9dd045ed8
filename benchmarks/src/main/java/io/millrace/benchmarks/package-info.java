/** Times Millrace against Spark and DuckDB on generated data. */
@NullMarked
package io.millrace.benchmarks;

import org.jspecify.annotations.NullMarked;
