/** Makes {@code millrace.jar} during the build. */
@NullMarked
package io.millrace.cli.pack;

import org.jspecify.annotations.NullMarked;
