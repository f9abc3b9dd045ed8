/** CSV and TSV files as tables, with their layout and types inferred. */
@NullMarked
package io.millrace.formats.csv;

import org.jspecify.annotations.NullMarked;
