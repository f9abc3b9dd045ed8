/** Times the splittable codecs against their libraries, and compares their files with the usual writers'. */
@NullMarked
package io.millrace.benchmarks.codecs;

import org.jspecify.annotations.NullMarked;
