/** Arrow IPC files, read and written with Arrow's metadata classes alone, so that no JVM option is needed. */
@NullMarked
package io.millrace.formats.arrow;

import org.jspecify.annotations.NullMarked;
