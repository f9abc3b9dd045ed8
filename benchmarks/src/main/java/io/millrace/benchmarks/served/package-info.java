/** Sends queries to a running server and a running Spark session. */
@NullMarked
package io.millrace.benchmarks.served;

import org.jspecify.annotations.NullMarked;
