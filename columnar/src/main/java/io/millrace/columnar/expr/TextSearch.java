package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;

/** Functions that measure or search text. Positions count characters from 1. */
final class TextSearch implements Kernel {
    @Override
    public Column apply(Operands in) {
        Text text = in.text(0);
        if (in.count() == 1) {
            boolean inBytes = in.function().equals("octet_length") || in.type(0).kind() == DataType.Kind.BINARY;
            return in.mapLongs(inBytes ? text::length : text::characters);
        }
        Text part = in.text(1);
        return in.mapLongs(
                switch (in.function()) {
                    case "startswith" ->
                        row -> part.length(row) <= text.length(row) && part.occursAt(row, text.bytes, text.start(row))
                                ? 1
                                : 0;
                    case "endswith" ->
                        row -> part.length(row) <= text.length(row)
                                        && part.occursAt(row, text.bytes, text.end(row) - part.length(row))
                                ? 1
                                : 0;
                    case "contains" -> row -> part.findIn(row, text.bytes, text.start(row), text.end(row)) >= 0 ? 1 : 0;
                    case "instr" -> row -> position(text, part, row, 1);
                    default -> row -> locate(in, row);
                });
    }

    /** A null starting position gives 0, whatever the other arguments. */
    private static long locate(Operands in, int row) {
        if (in.count() > 2 && in.column(2).isNull(row)) {
            return 0;
        }
        if (in.column(0).isNull(row) || in.column(1).isNull(row)) {
            return in.setNull(row);
        }
        long first = in.longOr(2, row, 1);
        return first < 1 ? 0 : position(in.text(1), in.text(0), row, first);
    }

    private static long position(Text text, Text part, int row, long first) {
        if (part.length(row) == 0) {
            return 1;
        }
        int from = Utf8.skip(text.bytes, text.start(row), text.end(row), first - 1);
        int found = part.findIn(row, text.bytes, from, text.end(row));
        return found < 0 ? 0 : first + Utf8.count(text.bytes, from, found);
    }
}
