/** The combiner that tasks run for a proved fold. It needs Hadoop alone. */
@NullMarked
package io.millrace.combiners.fold;

import org.jspecify.annotations.NullMarked;
