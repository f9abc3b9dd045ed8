/**
 * Delta tables. Delta Kernel handles the log, in the driver only; the data goes through our Parquet reader and writer.
 *
 * <p>Kernel's {@code internal} packages may change with any release. Only three classes call them: {@code DeltaLog} to
 * read actions, {@code TableDefinition} for the metadata and protocol, and {@code KernelTransaction} to commit.
 */
@NullMarked
package io.millrace.formats.delta;

import org.jspecify.annotations.NullMarked;
