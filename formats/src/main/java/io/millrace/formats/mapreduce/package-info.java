/** Tables as input to any MapReduce job. */
@NullMarked
package io.millrace.formats.mapreduce;

import org.jspecify.annotations.NullMarked;
