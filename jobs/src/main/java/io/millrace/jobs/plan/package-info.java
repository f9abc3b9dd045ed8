/** The logical plan: what to compute, free of Calcite and of MapReduce. */
@NullMarked
package io.millrace.jobs.plan;

import org.jspecify.annotations.NullMarked;
