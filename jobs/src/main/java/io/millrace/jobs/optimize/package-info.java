/** Rewrites a whole query's plan by what samples say of its tables: join order, shared subplans and unused columns. */
@NullMarked
package io.millrace.jobs.optimize;

import org.jspecify.annotations.NullMarked;
