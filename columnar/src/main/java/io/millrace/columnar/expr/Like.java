package io.millrace.columnar.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Column;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** LIKE, matched on bytes in time proportional to the value's length times the pattern's. */
final class Like implements Kernel {
    /** Stands for {@code _} in a segment; UTF-8 never uses this byte. */
    private static final byte ANY_CHARACTER = (byte) 0xFF;

    private Compiled<Segment[]> compiled = new Compiled<>();
    private String escape = "\\";
    private final Function<String, Segment[]> compiler = this::compile;

    /** What stands between two {@code %}. */
    private record Segment(byte[] bytes, int characters, boolean literal) {
        /** The end of a match that starts at {@code from}, or -1. */
        int matchAt(byte[] value, int from, int to) {
            int at = from;
            for (byte expected : bytes) {
                if (at >= to || (expected != ANY_CHARACTER && expected != value[at])) {
                    return -1;
                }
                at = expected == ANY_CHARACTER ? Utf8.next(value, at, to) : at + 1;
            }
            return at;
        }

        /** The end of the first match, or -1. */
        int find(byte[] value, int from, int to) {
            if (literal) {
                int start = Utf8.indexOf(value, from, to, bytes, 0, bytes.length);
                return start < 0 ? -1 : start + bytes.length;
            }
            int end = -1;
            for (int at = from; at < to && end < 0; at = Utf8.next(value, at, to)) {
                end = matchAt(value, at, to);
            }
            return end;
        }

        boolean isSuffix(byte[] value, int from, int to) {
            int start = literal ? to - bytes.length : to;
            for (int i = 0; !literal && i < characters; i++) {
                start = Utf8.previous(value, from, start);
            }
            return start >= from && matchAt(value, start, to) == to;
        }
    }

    @Override
    public Column apply(Operands in) {
        boolean ignoresCase = in.function().equals("ilike");
        Text values = ignoresCase ? new Text(TextRewrites.changeCase(in, 0, false)) : in.text(0);
        Text patterns = ignoresCase ? new Text(TextRewrites.changeCase(in, 1, false)) : in.text(1);
        Text escapes = in.count() > 2 ? in.text(2) : null;
        long[] out = new long[in.size()];
        for (int row = 0; row < out.length; row++) {
            if (!in.isNull(row)) {
                if (escapes != null && !escapes.string(row).equals(escape)) {
                    escape = escapes.string(row);
                    compiled = new Compiled<>();
                }
                Segment[] segments = compiled.get(in, patterns, row, compiler);
                out[row] = matches(segments, values.bytes, values.start(row), values.end(row)) ? 1 : 0;
            }
        }
        return in.result(out);
    }

    private static boolean matches(Segment[] segments, byte[] value, int from, int to) {
        int last = segments.length - 1;
        int at = segments[0].matchAt(value, from, to);
        if (last == 0) {
            return at == to;
        }
        for (int i = 1; i < last && at >= 0; i++) {
            at = segments[i].find(value, at, to);
        }
        return at >= 0 && segments[last].isSuffix(value, at, to);
    }

    private Segment[] compile(String pattern) {
        if (escape.length() != 1) {
            throw new IllegalArgumentException("Give one character as the escape.");
        }
        List<Segment> segments = new ArrayList<>();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int characters = 0;
        boolean literal = true;
        int[] points = pattern.codePoints().toArray();
        for (int i = 0; i < points.length; i++) {
            boolean escaped = points[i] == escape.charAt(0);
            if (escaped && (++i == points.length || ("%_" + escape).indexOf(points[i]) < 0)) {
                throw new IllegalArgumentException("Follow " + escape + " in the pattern with %, _ or " + escape + ".");
            }
            if (!escaped && points[i] == '%') {
                segments.add(new Segment(bytes.toByteArray(), characters, literal));
                bytes.reset();
                characters = 0;
                literal = true;
            } else {
                boolean any = !escaped && points[i] == '_';
                bytes.writeBytes(
                        any
                                ? new byte[] {ANY_CHARACTER}
                                : Character.toString(points[i]).getBytes(UTF_8));
                literal &= !any;
                characters++;
            }
        }
        segments.add(new Segment(bytes.toByteArray(), characters, literal));
        return segments.toArray(new Segment[0]);
    }
}
