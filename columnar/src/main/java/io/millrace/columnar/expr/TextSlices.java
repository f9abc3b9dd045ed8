package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;

/** Functions whose result is a piece of their argument. */
final class TextSlices implements Kernel {
    @Override
    public Column apply(Operands in) {
        Text text = in.text(0);
        boolean binary = in.resultType().kind() == DataType.Kind.BINARY;
        return in.mapText(
                switch (in.function()) {
                    case "substring" ->
                        (row, out) ->
                                slice(text, row, binary, in.longs(1)[row], in.longOr(2, row, Integer.MAX_VALUE), out);
                    case "left" -> (row, out) -> slice(text, row, binary, 1, in.longs(1)[row], out);
                    case "right" -> (row, out) -> slice(text, row, false, -in.longs(1)[row], in.longs(1)[row], out);
                    case "split_part" -> splitPart(in, text, in.text(1));
                    default -> trim(in);
                });
    }

    /** A negative position counts from the end. */
    static void slice(Text text, int row, boolean binary, long position, long length, TextBuilder out) {
        int start = text.start(row);
        int end = text.end(row);
        long first =
                position >= 0 ? Math.max(position - 1, 0) : position + (binary ? end - start : text.characters(row));
        long count = Math.max(0, length + Math.min(first, 0));
        int from = advance(text, start, end, Math.max(first, 0), binary);
        out.append(text.bytes, from, advance(text, from, end, count, binary));
    }

    private static int advance(Text text, int from, int to, long count, boolean binary) {
        return binary || count >= to - from ? (int) Math.min(from + count, to) : Utf8.skip(text.bytes, from, to, count);
    }

    private static Operands.RowWriter splitPart(Operands in, Text text, Text delimiter) {
        return (row, out) -> {
            long wanted = in.longs(2)[row];
            if (wanted == 0) {
                throw in.invalid(row, "Count parts from 1, or from -1 at the end.");
            }
            int end = text.end(row);
            if (wanted < 0) {
                for (int from = text.start(row); from <= end; from = nextPart(text, delimiter, row, from)) {
                    wanted++;
                }
                wanted++;
            }
            int from = text.start(row);
            for (long part = 1; part < wanted && from <= end; part++) {
                from = nextPart(text, delimiter, row, from);
            }
            if (wanted > 0 && from <= end) {
                int next = nextPart(text, delimiter, row, from);
                out.append(text.bytes, from, next > end ? end : next - delimiter.length(row));
            }
        };
    }

    /** Where the part after the one at {@code from} starts; past the end if there is none. */
    private static int nextPart(Text text, Text delimiter, int row, int from) {
        int found = delimiter.length(row) == 0 ? -1 : delimiter.findIn(row, text.bytes, from, text.end(row));
        return found < 0 ? text.end(row) + 1 : found + delimiter.length(row);
    }

    /** As in Spark, {@code btrim} takes the characters to remove last and the others take them first. */
    private static Operands.RowWriter trim(Operands in) {
        boolean charactersFirst = in.count() == 2 && !in.function().equals("btrim");
        Text text = in.text(charactersFirst ? 1 : 0);
        Text unwanted = in.textOr(charactersFirst ? 0 : 1, " ");
        boolean leading = !in.function().equals("rtrim");
        boolean trailing = !in.function().equals("ltrim");
        byte[] bytes = text.bytes;
        return (row, out) -> {
            int from = text.start(row);
            int to = text.end(row);
            while (leading && from < to && holds(unwanted, row, bytes, from, Utf8.next(bytes, from, to))) {
                from = Utf8.next(bytes, from, to);
            }
            while (trailing && from < to && holds(unwanted, row, bytes, Utf8.previous(bytes, from, to), to)) {
                to = Utf8.previous(bytes, from, to);
            }
            out.append(bytes, from, to);
        };
    }

    private static boolean holds(Text characters, int row, byte[] bytes, int from, int to) {
        return Utf8.indexOf(characters.bytes, characters.start(row), characters.end(row), bytes, from, to) >= 0;
    }
}
