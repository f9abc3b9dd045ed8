/** Batches as compressed blocks: what crosses the shuffle, spills to disk, and passes from stage to stage. The format never outlives a run, so it has no version. */
@NullMarked
package io.millrace.columnar.block;

import org.jspecify.annotations.NullMarked;
