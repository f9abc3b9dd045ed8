/** The memory budget of a task. */
@NullMarked
package io.millrace.columnar.memory;

import org.jspecify.annotations.NullMarked;
