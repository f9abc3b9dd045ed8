/** Finds why a run was slow. */
@NullMarked
package io.millrace.history.advice;

import org.jspecify.annotations.NullMarked;
