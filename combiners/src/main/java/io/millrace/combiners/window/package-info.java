/** Window functions over sorted partitions of any size. */
@NullMarked
package io.millrace.combiners.window;

import org.jspecify.annotations.NullMarked;
