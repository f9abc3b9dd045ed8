/** Tuning profiles, and the plug-ins that they switch on. */
@NullMarked
package io.millrace.tuning;

import org.jspecify.annotations.NullMarked;
