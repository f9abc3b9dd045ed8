package io.millrace.jobs.lower;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import java.util.List;

/** The likely size of some rows: how many, and the heap that each column takes for one of them. */
public record Estimate(double rows, List<Double> columnBytes) {
    private static final double GUESSED_STRING_BYTES = 24;

    public Estimate {
        columnBytes = List.copyOf(columnBytes);
    }

    static Estimate guess(double rows, List<DataType> types) {
        return new Estimate(rows, types.stream().map(Estimate::guessBytes).toList());
    }

    static double guessBytes(DataType type) {
        return type.isBytes() || type.isNested() ? GUESSED_STRING_BYTES : Long.BYTES;
    }

    public double bytes() {
        return rows * columnBytes.stream().mapToDouble(Double::doubleValue).sum();
    }

    Estimate withRows(double newRows) {
        return new Estimate(newRows, columnBytes);
    }

    /** The columns keep their proportions. */
    Estimate withSize(double newRows, double newBytes) {
        double bytesNow = withRows(newRows).bytes();
        return new Estimate(
                newRows,
                columnBytes.stream()
                        .map(width -> bytesNow == 0 ? width : width * newBytes / bytesNow)
                        .toList());
    }

    Estimate project(List<Expr> expressions) {
        return new Estimate(
                rows,
                expressions.stream()
                        .map(expr -> expr instanceof Expr.ColumnRef column
                                ? columnBytes.get(column.index())
                                : Double.valueOf(guessBytes(expr.type())))
                        .toList());
    }
}
