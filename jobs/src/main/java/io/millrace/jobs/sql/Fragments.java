package io.millrace.jobs.sql;

import io.millrace.core.MillraceException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The texts that make up one query. */
final class Fragments {
    private static final int SHOWN_EITHER_SIDE = 50;

    private final List<Fragment> fragments = new ArrayList<>();

    Fragment add(String option, String tables, String text) {
        return add(new Fragment(fragments.size() + 1, option, tables, text, Fragment.Syntax.OPTION));
    }

    Fragment addQuery(String source, String text, Fragment.Syntax syntax) {
        return add(new Fragment(fragments.size() + 1, source, "", text, syntax));
    }

    private Fragment add(Fragment fragment) {
        fragments.add(fragment);
        return fragment;
    }

    String textAt(SqlParserPos position) {
        if (position.getLineNum() < 1) {
            return "*";
        }
        return fragments
                .get(position.getLineNum() - 1)
                .text()
                .substring(position.getColumnNum() - 1, position.getEndColumnNum());
    }

    MillraceException explain(Problem problem) {
        SqlParserPos position = problem.position();
        String where = position.getLineNum() < 1
                ? ""
                : show(fragments.get(position.getLineNum() - 1), position.getColumnNum() - 1);
        return new MillraceException(problem.code(), problem.getMessage() + where, problem);
    }

    private static String show(Fragment fragment, int offset) {
        String text = fragment.text();
        if (!fragment.isQuery()) {
            return "\nIn " + fragment.option() + " on " + fragment.tables() + ", at position " + (offset + 1)
                    + excerpt(text, offset);
        }
        int start = text.lastIndexOf('\n', offset - 1) + 1;
        int end = text.indexOf('\n', offset);
        long line = 1
                + text.chars()
                        .limit(start)
                        .filter(character -> character == '\n')
                        .count();
        return "\nIn " + fragment.option() + ", at line " + line + ", column " + (offset - start + 1)
                + excerpt(text.substring(start, end < 0 ? text.length() : end), offset - start);
    }

    private static String excerpt(String text, int offset) {
        int from = Math.max(0, offset - SHOWN_EITHER_SIDE);
        int to = Math.min(text.length(), offset + SHOWN_EITHER_SIDE);
        String before = (from > 0 ? "..." : "") + text.substring(from, offset);
        String after = text.substring(offset, to) + (to < text.length() ? "..." : "");
        return ":\n  " + (before + after).replaceAll("\\s", " ") + "\n  " + " ".repeat(before.length()) + "^";
    }
}
