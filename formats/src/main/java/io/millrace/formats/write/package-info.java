/** Column batches as output files of any format. */
@NullMarked
package io.millrace.formats.write;

import org.jspecify.annotations.NullMarked;
