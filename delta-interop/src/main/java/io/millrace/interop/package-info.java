/** Spark with Delta, as the peer of tests and benchmarks. */
@NullMarked
package io.millrace.interop;

import org.jspecify.annotations.NullMarked;
