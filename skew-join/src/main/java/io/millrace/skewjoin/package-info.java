/** The key histogram, the plan that splits hot keys over reducers, and the join operators. */
@NullMarked
package io.millrace.skewjoin;

import org.jspecify.annotations.NullMarked;
