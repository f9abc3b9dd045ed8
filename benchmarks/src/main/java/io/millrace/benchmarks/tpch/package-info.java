/** Times the TPC-H queries. */
@NullMarked
package io.millrace.benchmarks.tpch;

import org.jspecify.annotations.NullMarked;
