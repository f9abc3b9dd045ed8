/** Runs contenders in turn, compares them, and prints the tables. */
@NullMarked
package io.millrace.benchmarks.race;

import org.jspecify.annotations.NullMarked;
