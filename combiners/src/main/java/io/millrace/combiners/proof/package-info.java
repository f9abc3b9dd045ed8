/** Proves from bytecode that a reducer only folds its values. It reads a program's classes, and never loads them. */
@NullMarked
package io.millrace.combiners.proof;

import org.jspecify.annotations.NullMarked;
