/** The block shuffle: rows sorted into buckets and sent on as blocks, through Hadoop or to local disk. */
@NullMarked
package io.millrace.columnar.shuffle;

import org.jspecify.annotations.NullMarked;
