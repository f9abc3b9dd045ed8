package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Adds the values in one partition's folder names to the rows of its files.
 *
 * @param values one for each scanned partition column, boxed as {@link Values} boxes them
 */
record PartitionRows(String table, String folder, List<Source> sources, List<@Nullable Object> values)
        implements Completion {
    static final int ABSENT = -1;

    /** Where a scanned column comes from: a position among the columns read from files, among the values, or both. */
    record Source(Field field, int inFiles, int inValues) implements Serializable {}

    static PartitionRows of(
            String table, List<String> folders, List<Source> sources, List<Column> columns, int partition) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Source source : sources) {
            if (source.inValues() != ABSENT) {
                values.add(Values.get(source.field().type(), columns.get(source.inValues()), partition));
            }
        }
        return new PartitionRows(table, String.join("/", folders), sources, values);
    }

    @Override
    public UnaryOperator<Batch> completer() {
        @Nullable Column[] constants = new Column[sources.size()];
        return batch -> {
            List<Column> columns = new ArrayList<>(sources.size());
            for (int i = 0; i < constants.length; i++) {
                Source source = sources.get(i);
                if (source.inValues() == ABSENT) {
                    columns.add(batch.column(source.inFiles()));
                    continue;
                }
                Column constant = constants[i];
                if (constant == null || constant.size() != batch.size()) {
                    constant = repeat(source, batch.size());
                    constants[i] = constant;
                }
                if (source.inFiles() != ABSENT) {
                    checkAgreement(source, batch.column(source.inFiles()), constant);
                }
                columns.add(constant);
            }
            return new Batch(batch.size(), columns);
        };
    }

    private Column repeat(Source source, int size) {
        Object value = values.get(source.inValues());
        if (value == null) {
            return Columns.allNull(source.field().type(), size);
        }
        Column one = Values.column(source.field().type(), List.of(value));
        return one instanceof BytesColumn text
                ? new DictionaryColumn(size, new int[size], text, null)
                : one.gather(new int[size], 0, size);
    }

    /** Some writers keep a partition column in the files too. Where the two differ, neither can be trusted. */
    private void checkAgreement(Source source, Column stored, Column named) {
        if (Columns.presentRows(stored).length == 0) {
            return;
        }
        Field field = source.field();
        Expr inFile = new Expr.ColumnRef(0, field.name(), field.type());
        Expr inFolder = new Expr.ColumnRef(1, field.name(), field.type());
        // Hive and Spark put the empty string into the folder for null.
        if (named.isNull(0) && field.type().kind() == DataType.Kind.STRING) {
            inFolder = new Expr.Literal("", field.type());
        }
        Expr differs = Expressions.call("not", List.of(Expressions.call("<=>", List.of(inFile, inFolder))));
        for (int row : new RowFilter(differs).select(new Batch(stored.size(), List.of(stored, named)))) {
            if (!stored.isNull(row)) {
                throw new MillraceException(
                        ErrorCode.AMBIGUOUS_INPUT,
                        "A file in the folder " + folder + " of " + table + " has its own column \"" + field.name()
                                + "\", which holds " + Values.get(field.type(), stored, row)
                                + ". Rename the folders, or name them as the input to read the files' values.");
            }
        }
    }
}
