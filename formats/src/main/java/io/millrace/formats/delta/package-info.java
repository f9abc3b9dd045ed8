/** Delta tables. Delta Kernel handles the log, in the driver only; the data goes through our Parquet reader and writer. */
@NullMarked
package io.millrace.formats.delta;

import org.jspecify.annotations.NullMarked;
