/** JSON Lines as a table: one object to a line, with keys for columns. */
@NullMarked
package io.millrace.formats.json;

import org.jspecify.annotations.NullMarked;
