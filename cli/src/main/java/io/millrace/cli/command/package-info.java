/** The commands and their options: a thin layer over the Java API. */
@NullMarked
package io.millrace.cli.command;

import org.jspecify.annotations.NullMarked;
