/** The parts of the sort buffer. Hadoop finds it as {@code io.millrace.tuning.SortBuffer}. */
@NullMarked
package io.millrace.tuning.sort;

import org.jspecify.annotations.NullMarked;
