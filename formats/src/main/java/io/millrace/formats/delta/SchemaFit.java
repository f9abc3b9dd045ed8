package io.millrace.formats.delta;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;

/** How the columns of a result differ from a table's. They are matched by name, ignoring case, at every depth. */
final class SchemaFit {
    private static final int DOUBLE_DIGITS = 15;

    private final List<String> extra = new ArrayList<>();
    private final List<String> missing = new ArrayList<>();
    private final List<String> clashes = new ArrayList<>();
    private boolean narrows;

    SchemaFit(Schema result, Schema table) {
        compare("", result.asStruct(), table.asStruct(), true);
    }

    /** Delta cannot tell such columns apart. */
    static void checkNames(List<Field> fields) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : fields) {
            if (field.name().isEmpty() || !names.add(field.name())) {
                throw new MillraceException(
                        ErrorCode.AMBIGUOUS_COLUMN,
                        "Each column of a Delta table needs a name of its own, whatever the letter case, and \""
                                + field.name() + "\" is none. Select it under another name.");
            }
            checkNames(field.type().children());
        }
    }

    private void compare(String prefix, DataType result, DataType table, boolean isTop) {
        for (int child = 0; child < table.children().size(); child++) {
            Field wanted = table.children().get(child);
            String name = prefix + wanted.name();
            int source = Widening.counterpart(table, child, result);
            if (source < 0) {
                missing.add(name);
                continue;
            }
            DataType given = result.children().get(source).type();
            if (given.isNested() && given.kind() == wanted.type().kind()) {
                compare(name + ".", given, wanted.type(), false);
            } else if (!isLossless(given, wanted.type(), isTop)) {
                narrows = true;
                if (!isTop || !isCheckable(given, wanted.type())) {
                    clashes.add("\"" + name + "\" is " + given + " but " + wanted.type() + " in the table");
                }
            }
        }
        for (int child = 0; child < result.children().size(); child++) {
            if (Widening.counterpart(result, child, table) < 0) {
                extra.add(prefix + result.children().get(child).name());
            }
        }
    }

    private static boolean isLossless(DataType from, DataType to, boolean isCast) {
        return (Widening.canRead(from, to)
                        && !(from.kind() == DataType.Kind.BINARY && to.kind() == DataType.Kind.STRING))
                || (isCast
                        && from.isDecimal()
                        && from.precision() <= DOUBLE_DIGITS
                        && to.kind() == DataType.Kind.DOUBLE);
    }

    /** A cast between these keeps the value or fails. */
    private static boolean isCheckable(DataType from, DataType to) {
        return from.isNumeric()
                && to.isNumeric()
                && !from.isFloating()
                && !to.isFloating()
                && from.scale() <= to.scale();
    }

    /** Whether the table's columns are the result's, and hold any of its values. */
    boolean isExact() {
        return extra.isEmpty() && missing.isEmpty() && !narrows;
    }

    boolean addsColumns() {
        return !extra.isEmpty();
    }

    void check(Path table, boolean mayMerge) {
        if (!clashes.isEmpty()) {
            throw mismatch(table, String.join(", and ", clashes) + ". Cast it with --select.");
        }
        if (!mayMerge && !(extra.isEmpty() && missing.isEmpty())) {
            String more = extra.isEmpty() ? "" : "it has " + String.join(", ", extra) + " besides";
            String fewer = missing.isEmpty() ? "" : "it lacks " + String.join(", ", missing);
            throw mismatch(
                    table,
                    more + (more.isEmpty() || fewer.isEmpty() ? "" : ", and ") + fewer
                            + ". Select the table's columns, or add --merge-schema to fill what is missing with nulls.");
        }
    }

    private static MillraceException mismatch(Path table, String problem) {
        return new MillraceException(
                ErrorCode.SCHEMA_MISMATCH, "The result does not fit the Delta table " + table + ": " + problem);
    }
}
