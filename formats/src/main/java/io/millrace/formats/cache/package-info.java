/** Keeps ranges of remote files on local disk. */
@NullMarked
package io.millrace.formats.cache;

import org.jspecify.annotations.NullMarked;
