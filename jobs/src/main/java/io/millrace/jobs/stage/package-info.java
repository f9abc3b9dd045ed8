/** The plan of one MapReduce job, as serialisable values that open their own operators in a task. */
@NullMarked
package io.millrace.jobs.stage;

import org.jspecify.annotations.NullMarked;
