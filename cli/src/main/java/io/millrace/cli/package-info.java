/** The launcher, which is all the code at the top level of {@code millrace.jar}. */
@NullMarked
package io.millrace.cli;

import org.jspecify.annotations.NullMarked;
