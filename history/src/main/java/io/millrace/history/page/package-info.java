/** A run as one self-contained HTML page. */
@NullMarked
package io.millrace.history.page;

import org.jspecify.annotations.NullMarked;
