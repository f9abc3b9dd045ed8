package io.millrace.formats.parquet.read;

import io.millrace.columnar.type.Field;
import org.jspecify.annotations.Nullable;

/**
 * A top-level column of one file.
 *
 * @param leaf the position of its first chunk in each row group
 * @param stored absent if the column cannot be scanned
 * @param description its type in the file, for messages
 */
record FileColumn(Field field, int leaf, @Nullable StoredColumn stored, String description) {}
