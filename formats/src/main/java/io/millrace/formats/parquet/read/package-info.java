/** Parquet files as a table: footers, skipping and splits in the driver, and pages decoded to batches in tasks. */
@NullMarked
package io.millrace.formats.parquet.read;

import org.jspecify.annotations.NullMarked;
