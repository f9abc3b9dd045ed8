/** What a command says: results on stdout, progress and errors on stderr, and the report. */
@NullMarked
package io.millrace.cli.console;

import org.jspecify.annotations.NullMarked;
