package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;

/** Functions that build new text. */
final class TextRewrites implements Kernel {
    @Override
    public Column apply(Operands in) {
        return switch (in.function()) {
            case "upper", "lower" -> changeCase(in, 0, in.function().equals("upper"));
            case "concat", "concat_ws" -> concat(in);
            case "hex" -> in.mapText(hex(in));
            default -> in.mapText(writer(in, in.text(0)));
        };
    }

    static Column changeCase(Operands in, int argument, boolean upper) {
        Text text = in.text(argument);
        CaseTable table = upper ? CaseTable.UPPER : CaseTable.LOWER;
        return in.mapText((row, out) -> table.write(text, row, out));
    }

    private static Operands.RowWriter writer(Operands in, Text text) {
        return switch (in.function()) {
            case "initcap" -> (row, out) -> capitalise(text.string(row), out);
            case "replace" -> replace(text, in.text(1), in.textOr(2, ""));
            case "lpad", "rpad" -> pad(in, text);
            case "repeat" -> (row, out) -> repeat(text, row, in.longs(1)[row], out);
            case "reverse" ->
                (row, out) -> {
                    for (int to = text.end(row); to > text.start(row); ) {
                        int from = Utf8.previous(text.bytes, text.start(row), to);
                        out.append(text.bytes, from, to);
                        to = from;
                    }
                };
            default -> md5(text);
        };
    }

    /** {@code concat_ws} skips null values, and is null only if its separator is. */
    private static Column concat(Operands in) {
        Text[] parts = new Text[in.count()];
        Arrays.setAll(parts, in::text);
        int first = in.function().equals("concat_ws") ? 1 : 0;
        return in.mapText((row, out) -> {
            if (first == 1 && in.column(0).isNull(row)) {
                in.setNull(row);
                return;
            }
            boolean separate = false;
            for (int part = first; part < parts.length; part++) {
                if (!in.column(part).isNull(row)) {
                    if (separate) {
                        out.append(parts[0], row);
                    }
                    out.append(parts[part], row);
                    separate = first == 1;
                }
            }
        });
    }

    private static void capitalise(String text, TextBuilder out) {
        String separator = "";
        for (String word : text.split(" ", -1)) {
            out.append(separator);
            separator = " ";
            if (!word.isEmpty()) {
                int initial = word.codePointAt(0);
                int lowerLength =
                        Character.toString(initial).toLowerCase(Locale.ROOT).length();
                out.append(titleCase(initial) + word.toLowerCase(Locale.ROOT).substring(lowerLength));
            }
        }
    }

    /** Some letters, such as the German sharp s, become two. */
    private static String titleCase(int letter) {
        String upper = Character.toString(letter).toUpperCase(Locale.ROOT);
        return Character.toTitleCase(letter) != letter || upper.codePointCount(0, upper.length()) == 1
                ? Character.toString(Character.toTitleCase(letter))
                : upper.charAt(0) + upper.substring(1).toLowerCase(Locale.ROOT);
    }

    private static Operands.RowWriter replace(Text text, Text sought, Text replacement) {
        return (row, out) -> {
            int from = text.start(row);
            int end = text.end(row);
            int found;
            while (sought.length(row) > 0 && (found = sought.findIn(row, text.bytes, from, end)) >= 0) {
                out.append(text.bytes, from, found);
                out.append(replacement, row);
                from = found + sought.length(row);
            }
            out.append(text.bytes, from, end);
        };
    }

    private static Operands.RowWriter pad(Operands in, Text text) {
        boolean binary = in.resultType().kind() == DataType.Kind.BINARY;
        boolean left = in.function().equals("lpad");
        Text padding = in.textOr(2, binary ? "\0" : " ");
        return (row, out) -> {
            long width = Math.max(0, in.longs(1)[row]);
            long missing = width - (binary ? text.length(row) : text.characters(row));
            if (missing <= 0 || padding.length(row) == 0) {
                TextSlices.slice(text, row, binary, 1, width, out);
                return;
            }
            if (!left) {
                out.append(text, row);
            }
            int unit = binary ? padding.length(row) : padding.characters(row);
            repeat(padding, row, missing / unit, out);
            TextSlices.slice(padding, row, binary, 1, missing % unit, out);
            if (left) {
                out.append(text, row);
            }
        };
    }

    private static void repeat(Text text, int row, long times, TextBuilder out) {
        out.reserve(times * text.length(row));
        for (long done = 0; done < times && text.length(row) > 0; done++) {
            out.append(text, row);
        }
    }

    private static Operands.RowWriter hex(Operands in) {
        if (!in.type(0).isBytes()) {
            return (row, out) -> out.append(Long.toHexString(in.longs(0)[row]).toUpperCase(Locale.ROOT));
        }
        Text text = in.text(0);
        HexFormat format = HexFormat.of().withUpperCase();
        return (row, out) -> out.append(format.formatHex(text.bytes, text.start(row), text.end(row)));
    }

    private static Operands.RowWriter md5(Text text) {
        MessageDigest digest;
        try {
            digest = MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException absent) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED, "This Java runtime offers no MD5. Use one that does.", absent);
        }
        return (row, out) -> {
            digest.update(text.bytes, text.start(row), text.length(row));
            out.append(HexFormat.of().formatHex(digest.digest()));
        };
    }
}
