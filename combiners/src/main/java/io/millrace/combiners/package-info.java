/** Aggregate functions, their algebra, and the operators that combine rows before and after the shuffle. */
@NullMarked
package io.millrace.combiners;

import org.jspecify.annotations.NullMarked;
