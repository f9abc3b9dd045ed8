package io.millrace.jobs.sql;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * One parsed member of a comma-separated list.
 *
 * @param text as typed, tidied to serve as the name of a column
 * @param lifted what the parameters in the expression stand for
 */
record Item(SqlNode expression, @Nullable String alias, String text, List<Lifted> lifted) {}
