/** Tables as sources of column batches, whatever their file format. */
@NullMarked
package io.millrace.formats;

import org.jspecify.annotations.NullMarked;
