/** Ordering rows: in memory, beyond it, across reducers, and only as far as the first few of each group. */
@NullMarked
package io.millrace.columnar.sort;

import org.jspecify.annotations.NullMarked;
