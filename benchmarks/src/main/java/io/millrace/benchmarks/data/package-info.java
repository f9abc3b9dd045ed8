/** Deterministic benchmark tables, written by parquet-java with its default settings. */
@NullMarked
package io.millrace.benchmarks.data;

import org.jspecify.annotations.NullMarked;
