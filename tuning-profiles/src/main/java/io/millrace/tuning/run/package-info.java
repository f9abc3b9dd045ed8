/** Running an unchanged jar with each of its jobs tuned, and giving containers the jars that they then need. */
@NullMarked
package io.millrace.tuning.run;

import org.jspecify.annotations.NullMarked;
