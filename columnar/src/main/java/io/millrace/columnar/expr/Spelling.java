package io.millrace.columnar.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.type.DataType;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** Values as Spark spells them when it casts to a string. */
final class Spelling {
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    private Spelling() {}

    static BytesColumn toText(Operands in) {
        return in.mapText(writer(in.type(0), in.column(0)));
    }

    static Operands.RowWriter writer(DataType type, Column column) {
        if (type.isBytes()) {
            Text text = new Text(column);
            return (row, out) -> out.append(text, row);
        }
        if (column instanceof NestedColumn nested) {
            return nestedWriter(type, nested);
        }
        if (type.isDecimal()) {
            Int128 value = new Int128();
            return (row, out) -> {
                value.load(column, row);
                decimal(value, type.scale(), out);
            };
        }
        long[] values = ((LongColumn) column).values();
        return switch (type.kind()) {
            case BOOLEAN -> (row, out) -> out.append(values[row] != 0 ? TRUE : FALSE);
            case FLOAT -> (row, out) -> out.append(Float.toString((float) Double.longBitsToDouble(values[row])));
            case DOUBLE -> (row, out) -> DoubleSpelling.write(Double.longBitsToDouble(values[row]), out);
            case DATE -> (row, out) -> date(values[row], out);
            case TIMESTAMP, TIMESTAMP_NTZ -> (row, out) -> timestamp(values[row], out);
            default -> (row, out) -> out.appendSigned(values[row], 1);
        };
    }

    /** Lists read {@code [1, 2]}, maps <code>{a -> 1}</code> and structs <code>{1, a}</code>. */
    private static Operands.RowWriter nestedWriter(DataType type, NestedColumn column) {
        List<Operands.RowWriter> children = new ArrayList<>();
        for (int child = 0; child < column.children().size(); child++) {
            children.add(
                    writer(type.children().get(child).type(), column.children().get(child)));
        }
        boolean list = type.kind() == DataType.Kind.LIST;
        String betweenChildren = type.kind() == DataType.Kind.MAP ? " -> " : ", ";
        int[] offsets = column.offsets();
        return (row, out) -> {
            out.append(list ? '[' : '{');
            for (int element = offsets[row]; element < offsets[row + 1]; element++) {
                for (int child = 0; child < children.size(); child++) {
                    out.append(child > 0 ? betweenChildren : element > offsets[row] ? ", " : "");
                    if (column.children().get(child).isNull(element)) {
                        out.append("null");
                    } else {
                        children.get(child).write(element, out);
                    }
                }
            }
            out.append(list ? ']' : '}');
        };
    }

    private static void decimal(Int128 value, int scale, TextBuilder out) {
        if (value.signum() < 0) {
            out.append('-');
        }
        if (scale > DataType.MAX_LONG_PRECISION) {
            out.append(value.toBigDecimal(scale).abs().toPlainString());
            return;
        }
        long fraction = value.divide(Decimals.powerOfTen(scale));
        wholeDigits(value, out);
        if (scale > 0) {
            out.append('.');
            out.appendDigits(fraction, scale);
        }
    }

    private static void wholeDigits(Int128 value, TextBuilder out) {
        if (value.isLong()) {
            out.appendDigits(value.low, 1);
        } else {
            long trailing = value.divide(Decimals.powerOfTen(DataType.MAX_LONG_PRECISION));
            wholeDigits(value, out);
            out.appendDigits(trailing, DataType.MAX_LONG_PRECISION);
        }
    }

    private static void date(long days, TextBuilder out) {
        LocalDate date = LocalDate.ofEpochDay(days);
        int year = date.getYear();
        if (year < 0 || year > 9999) {
            out.append(year < 0 ? '-' : '+');
            year = Math.abs(year);
            if (year > 9999) {
                out.appendDigits(year / 10_000, 1);
            }
        }
        out.appendFields(year % 10_000, 4, '-', date.getMonthValue(), date.getDayOfMonth());
    }

    /** A timestamp up to its whole seconds. */
    static void dateAndTime(long micros, char separator, TextBuilder out) {
        date(Math.floorDiv(micros, Casts.MICROS_PER_DAY), out);
        int seconds = (int) Dates.secondOfDay(micros);
        out.append(separator);
        out.appendFields(seconds / 3600, 2, ':', seconds / 60 % 60, seconds % 60);
    }

    private static void timestamp(long micros, TextBuilder out) {
        dateAndTime(micros, ' ', out);
        long fraction = Math.floorMod(micros, Casts.MICROS_PER_SECOND);
        if (fraction != 0) {
            out.append('.');
            out.appendFraction(fraction, 6);
        }
    }
}
