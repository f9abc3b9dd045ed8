/** The store of run records, and what can be learnt from them. */
@NullMarked
package io.millrace.history;

import org.jspecify.annotations.NullMarked;
