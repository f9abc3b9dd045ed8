/** Logical types and schemas. */
@NullMarked
package io.millrace.columnar.type;

import org.jspecify.annotations.NullMarked;
