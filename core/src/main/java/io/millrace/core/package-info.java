/** Errors, settings and the run record: what every other module shares. */
@NullMarked
package io.millrace.core;

import org.jspecify.annotations.NullMarked;
