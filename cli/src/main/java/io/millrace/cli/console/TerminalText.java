package io.millrace.cli.console;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;

/** Makes text from data safe to show: what a terminal would obey becomes an escape that it prints. */
final class TerminalText {
    private TerminalText() {}

    static String oneLine(String text) {
        return lines(text).replace("\n", "\\n");
    }

    static String lines(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\t') {
                shown.append("\\t");
            } else if (c == '\r') {
                shown.append("\\r");
            } else if (c != '\n' && (Character.isISOControl(c) || changesLayout(c))) {
                shown.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                shown.append(c);
            }
        }
        return shown.toString();
    }

    /** Lines of cells in aligned columns, without a newline at the end. */
    static String columns(List<List<String>> rows, IntPredicate alignsRight) {
        List<List<String>> lines = rows.stream()
                .map(row -> row.stream().map(TerminalText::oneLine).toList())
                .toList();
        int[] widths = widths(lines);
        StringJoiner text = new StringJoiner("\n");
        for (List<String> cells : lines) {
            StringJoiner line = new StringJoiner("  ");
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - width(cells.get(i)));
                line.add(alignsRight.test(i) ? padding + cells.get(i) : cells.get(i) + padding);
            }
            text.add(line.toString().stripTrailing());
        }
        return text.toString();
    }

    /** Of each column. */
    static int[] widths(List<List<String>> lines) {
        int[] widths = new int[lines.get(0).size()];
        for (List<String> line : lines) {
            Arrays.setAll(widths, i -> Math.max(widths[i], width(line.get(i))));
        }
        return widths;
    }

    /** The cells that text takes on a terminal, by the usual convention for marks, East Asian scripts and emoji. */
    static int width(String text) {
        return text.codePoints().map(TerminalText::width).sum();
    }

    private static int width(int c) {
        int type = Character.getType(c);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK || type == Character.FORMAT) {
            return 0;
        }
        boolean wide = Character.isIdeographic(c)
                || (c >= 0x2E80 && c <= 0xA4CF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xFF01 && c <= 0xFF60)
                || (c >= 0x1F300 && c <= 0x1FAFF);
        return wide ? 2 : 1;
    }

    /** Line and paragraph separators, and the marks that reverse the direction of what follows. */
    private static boolean changesLayout(char c) {
        return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
}
