/** The Java API: job templates that plan and run MapReduce stages. */
@NullMarked
package io.millrace.jobs;

import org.jspecify.annotations.NullMarked;
