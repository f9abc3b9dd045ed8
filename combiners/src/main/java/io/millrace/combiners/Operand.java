package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A value that is read from each input row. FILTER makes it null in the rows that it rejects, since every aggregate
 * ignores those.
 */
record Operand(Expr value, Expr.@Nullable ColumnRef filter) {
    DataType type() {
        return value.type();
    }

    Operand as(DataType type) {
        return type().equals(type) ? this : new Operand(Expressions.cast(value, type), filter);
    }

    Function<Batch, Column> compile() {
        Function<Batch, Column> unfiltered;
        if (value instanceof Expr.ColumnRef column) {
            unfiltered = rows -> rows.column(column.index());
        } else {
            Projection projection = new Projection(List.of(value));
            unfiltered = rows -> projection.apply(rows).column(0);
        }
        Expr.ColumnRef condition = filter;
        return condition == null
                ? unfiltered
                : rows -> masked(unfiltered.apply(rows), (LongColumn) rows.column(condition.index()));
    }

    /** Reads one column for each operand. */
    static UnaryOperator<Batch> compile(List<Operand> operands) {
        List<Function<Batch, Column>> readers =
                operands.stream().map(operand -> operand.compile()).toList();
        return rows -> {
            List<Column> columns = new ArrayList<>(readers.size());
            for (Function<Batch, Column> reader : readers) {
                columns.add(reader.apply(rows));
            }
            return new Batch(rows.size(), columns);
        };
    }

    private static Column masked(Column values, LongColumn conditions) {
        boolean[] nulls = new boolean[values.size()];
        long[] truths = conditions.values();
        for (int row = 0; row < nulls.length; row++) {
            nulls[row] = truths[row] == 0;
        }
        Column rejected = conditions.withNulls(nulls);
        return values.withNulls(Columns.anyNull(List.of(rejected, values, conditions)));
    }
}
