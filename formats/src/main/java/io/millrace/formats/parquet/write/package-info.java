/** Writing column batches as Parquet files. */
@NullMarked
package io.millrace.formats.parquet.write;

import org.jspecify.annotations.NullMarked;
