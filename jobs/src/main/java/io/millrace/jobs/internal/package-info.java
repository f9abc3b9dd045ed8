/** A stage's plan as Hadoop tasks. These classes are public for Hadoop's reflection and for the driver, and are no API. */
@NullMarked
package io.millrace.jobs.internal;

import org.jspecify.annotations.NullMarked;
