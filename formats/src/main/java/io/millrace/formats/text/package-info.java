/** Text files as windows of UTF-8, cut into splits, and as tables of lines. */
@NullMarked
package io.millrace.formats.text;

import org.jspecify.annotations.NullMarked;
