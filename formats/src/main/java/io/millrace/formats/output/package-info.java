/** Publishing a job's output folder whole, or not at all. */
@NullMarked
package io.millrace.formats.output;

import org.jspecify.annotations.NullMarked;
