/** Decides which attempts of a MapReduce job deserve a copy. */
@NullMarked
package io.millrace.speculative;

import org.jspecify.annotations.NullMarked;
