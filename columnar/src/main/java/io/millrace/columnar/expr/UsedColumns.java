package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Lets expressions run on just the columns that they use. */
public final class UsedColumns {
    private UsedColumns() {}

    public static void add(Expr expression, Set<Integer> columns) {
        if (expression instanceof Expr.ColumnRef column) {
            columns.add(column.index());
        } else if (expression instanceof Expr.Call call) {
            call.arguments().forEach(argument -> add(argument, columns));
        }
    }

    /** Puts the used columns at their positions in a batch of the full width. Nothing may look at the others. */
    public static Batch spread(Batch used, List<Integer> positions, int width) {
        Column filler = positions.isEmpty() ? Columns.allNull(DataType.NULL, used.size()) : used.column(0);
        List<Column> columns = new ArrayList<>(Collections.nCopies(width, filler));
        for (int column = 0; column < positions.size(); column++) {
            columns.set(positions.get(column), used.column(column));
        }
        return new Batch(used.size(), columns);
    }
}
