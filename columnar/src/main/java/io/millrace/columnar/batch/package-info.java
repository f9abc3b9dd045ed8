/** Rows as immutable columns of primitive arrays. */
@NullMarked
package io.millrace.columnar.batch;

import org.jspecify.annotations.NullMarked;
