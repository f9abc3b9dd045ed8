/** Turns what the user typed into a logical plan, through Calcite. Only the driver loads this package. */
@NullMarked
package io.millrace.jobs.sql;

import org.jspecify.annotations.NullMarked;
