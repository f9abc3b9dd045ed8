/** Plans to write the rows of Parquet files again, into files of a better size and order. */
@NullMarked
package io.millrace.formats.layout;

import org.jspecify.annotations.NullMarked;
