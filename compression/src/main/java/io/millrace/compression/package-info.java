/** Hadoop codecs whose files can be split, and which the usual tools for each suffix can read. */
@NullMarked
package io.millrace.compression;

import org.jspecify.annotations.NullMarked;
