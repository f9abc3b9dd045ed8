package io.millrace.formats.output;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Tables;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Keeps an append from changing a table's columns by accident. Their order and letter case do not matter. */
final class AppendedSchema {
    private AppendedSchema() {}

    static void check(Configuration conf, Path output, Schema added) throws IOException {
        Schema existing = Tables.open(conf, List.of(output.toString())).schema();
        if (!sameColumns(existing, added)) {
            throw new MillraceException(
                    ErrorCode.SCHEMA_MISMATCH,
                    "The output " + output + " has the columns (" + existing + "), and the rows to append have ("
                            + added + "). Make them agree with --select, or add --merge-schema.");
        }
    }

    private static boolean sameColumns(Schema existing, Schema added) {
        Map<String, DataType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : existing.fields()) {
            types.put(field.name(), field.type());
        }
        for (Field field : added.fields()) {
            if (!field.type().equals(types.remove(field.name()))) {
                return false;
            }
        }
        return types.isEmpty();
    }
}
