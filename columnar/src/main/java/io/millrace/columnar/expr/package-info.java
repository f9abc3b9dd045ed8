/** Typed scalar expressions with Spark's ANSI meaning, evaluated a batch at a time. */
@NullMarked
package io.millrace.columnar.expr;

import org.jspecify.annotations.NullMarked;
