/** Hashing keys for routing, and hash tables that number distinct keys. */
@NullMarked
package io.millrace.columnar.hash;

import org.jspecify.annotations.NullMarked;
