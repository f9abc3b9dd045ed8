package io.millrace.columnar.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.batch.Utf8Check;
import io.millrace.columnar.batch.Words;
import io.millrace.columnar.expr.Operands.RowWriter;
import io.millrace.columnar.type.DataType;
import java.util.Arrays;
import java.util.Base64;

/** {@code to_json}: values as Spark's JSON writer spells them, but with no digit of a timestamp dropped. */
final class JsonSpelling {
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final String SHORT_ESCAPED = "\"\\\b\f\n\r\t";
    private static final String SHORT_ESCAPES = "\"\\bfnrt";
    private static final String HEX_DIGITS = "0123456789ABCDEF";

    private JsonSpelling() {}

    static Column toJson(Operands in) {
        return in.mapText(writer(in.type(0), in.column(0)));
    }

    /** For rows that are not null. */
    private static RowWriter writer(DataType type, Column column) {
        return switch (type.kind()) {
            case STRUCT -> structs(type, (NestedColumn) column);
            case LIST, MAP -> collections(type, (NestedColumn) column);
            case STRING -> {
                Text text = new Text(column);
                yield (row, out) -> string(text.bytes, text.start(row), text.end(row), out);
            }
            case BINARY -> {
                Text text = new Text(column);
                yield quoted((row, out) -> out.append(
                        Base64.getEncoder().encode(Arrays.copyOfRange(text.bytes, text.start(row), text.end(row)))));
            }
            case DATE -> quoted(Spelling.writer(type, column));
            case TIMESTAMP, TIMESTAMP_NTZ -> {
                long[] micros = ((LongColumn) column).values();
                boolean zoned = type.kind() == DataType.Kind.TIMESTAMP;
                yield (row, out) -> timestamp(micros[row], zoned, out);
            }
            case FLOAT, DOUBLE -> {
                RowWriter number = Spelling.writer(type, column);
                RowWriter word = quoted(number);
                yield (row, out) ->
                        (Double.isFinite(((LongColumn) column).doubleAt(row)) ? number : word).write(row, out);
            }
            default -> Spelling.writer(type, column);
        };
    }

    private static RowWriter quoted(RowWriter needingNoEscapes) {
        return (row, out) -> {
            out.append('"');
            needingNoEscapes.write(row, out);
            out.append('"');
        };
    }

    private static RowWriter orNull(DataType type, Column column) {
        RowWriter value = writer(type, column);
        return (row, out) -> {
            if (column.isNull(row)) {
                out.append(NULL);
            } else {
                value.write(row, out);
            }
        };
    }

    private static RowWriter structs(DataType type, NestedColumn column) {
        Column[] fields = column.children().toArray(new Column[0]);
        RowWriter[] writers = new RowWriter[fields.length];
        TextBuilder labels = new TextBuilder(fields.length);
        for (int field = 0; field < fields.length; field++) {
            writers[field] = writer(type.children().get(field).type(), fields[field]);
            byte[] name = type.children().get(field).name().getBytes(UTF_8);
            labels.append(',');
            string(name, 0, name.length, labels);
            labels.append(':');
            labels.endRow();
        }
        Text names = new Text(labels.build(null));
        int[] offsets = column.offsets();
        return (row, out) -> {
            int owned = offsets[row];
            int commaSkipped = 1;
            out.append('{');
            for (int field = 0; field < fields.length; field++) {
                if (!fields[field].isNull(owned)) {
                    out.append(names.bytes, names.start(field) + commaSkipped, names.end(field));
                    writers[field].write(owned, out);
                    commaSkipped = 0;
                }
            }
            out.append('}');
        };
    }

    private static RowWriter collections(DataType type, NestedColumn column) {
        int last = type.children().size() - 1;
        RowWriter value =
                orNull(type.children().get(last).type(), column.children().get(last));
        Text keys = last == 0
                ? null
                : keys(type.children().get(0).type(), column.children().get(0));
        int[] offsets = column.offsets();
        return (row, out) -> {
            out.append(keys == null ? '[' : '{');
            for (int element = offsets[row]; element < offsets[row + 1]; element++) {
                if (element > offsets[row]) {
                    out.append(',');
                }
                if (keys != null) {
                    name(keys, element, out);
                }
                value.write(element, out);
            }
            out.append(keys == null ? ']' : '}');
        };
    }

    private static Text keys(DataType type, Column column) {
        RowWriter key = orNull(type, column);
        TextBuilder keys = new TextBuilder(column.size());
        for (int row = 0; row < column.size(); row++) {
            key.write(row, keys);
            keys.endRow();
        }
        return new Text(keys.build(null));
    }

    /** A name must be a string, so any other JSON is put inside one. */
    private static void name(Text keys, int row, TextBuilder out) {
        if (keys.bytes[keys.start(row)] == '"') {
            out.append(keys, row);
        } else {
            string(keys.bytes, keys.start(row), keys.end(row), out);
        }
        out.append(':');
    }

    private static void timestamp(long micros, boolean zoned, TextBuilder out) {
        out.append('"');
        Spelling.dateAndTime(micros, 'T', out);
        out.append('.');
        long fraction = Math.floorMod(micros, Casts.MICROS_PER_SECOND);
        if (fraction % 1000 == 0) {
            out.appendDigits(fraction / 1000, 3);
        } else {
            out.appendDigits(fraction, 6);
        }
        if (zoned) {
            out.append('Z');
        }
        out.append('"');
    }

    private static void string(byte[] bytes, int from, int to, TextBuilder out) {
        out.append('"');
        if (Utf8Check.isValid(bytes, from, to)) {
            escape(bytes, from, to, out);
        } else {
            // JSON must be valid UTF-8, which a string from a file need not be.
            byte[] valid = new String(bytes, from, to - from, UTF_8).getBytes(UTF_8);
            escape(valid, 0, valid.length, out);
        }
        out.append('"');
    }

    /** The next byte that needs an escape, or {@code to}. Subtracting sets the high bit of the first byte that was less. */
    private static int nextSpecial(byte[] bytes, int from, int to) {
        int at = from;
        for (; at < to && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
            long word = Bytes.getLong(bytes, at);
            long less = (word - ' ' * Words.ONES)
                    | ((word ^ ('"' * Words.ONES)) - Words.ONES)
                    | ((word ^ ('\\' * Words.ONES)) - Words.ONES);
            long found = less & ~word & Words.HIGH_BITS;
            if (found != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
            }
        }
        while (at < to && (bytes[at] & 0xFF) >= ' ' && bytes[at] != '"' && bytes[at] != '\\') {
            at++;
        }
        return Math.min(to, at);
    }

    private static void escape(byte[] bytes, int from, int to, TextBuilder out) {
        int copied = from;
        for (int at = nextSpecial(bytes, from, to); at < to; at = nextSpecial(bytes, copied, to)) {
            int unit = bytes[at];
            out.append(bytes, copied, at);
            copied = at + 1;
            out.append('\\');
            int known = SHORT_ESCAPED.indexOf(unit);
            if (known >= 0) {
                out.append(SHORT_ESCAPES.charAt(known));
            } else {
                out.append('u');
                out.appendDigits(unit >> 4, 3);
                out.append(HEX_DIGITS.charAt(unit & 15));
            }
        }
        out.append(bytes, copied, to);
    }
}
