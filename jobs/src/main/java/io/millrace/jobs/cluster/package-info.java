/** What a job needs from its surroundings: jars in YARN's containers, and a quick local file system. */
@NullMarked
package io.millrace.jobs.cluster;

import org.jspecify.annotations.NullMarked;
