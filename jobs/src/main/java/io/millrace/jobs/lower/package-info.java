/** Lowers a logical plan to stages, each once the true size of its inputs is known, and sizes them. */
@NullMarked
package io.millrace.jobs.lower;

import org.jspecify.annotations.NullMarked;
