/** Serves SQL over Arrow Flight. */
@NullMarked
package io.millrace.server;

import org.jspecify.annotations.NullMarked;
