package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Functions on {@link Pattern Java's regular expressions}, which are Spark's too. */
final class RegularExpressions implements Kernel {
    private final Compiled<Matcher> matchers = new Compiled<>();

    @Override
    public Column apply(Operands in) {
        Text text = in.text(0);
        Text patterns = in.text(1);
        IntFunction<Matcher> matcher = row ->
                matchers.get(in, patterns, row, RegularExpressions::compile).reset(text.string(row));
        return switch (in.function()) {
            case "rlike" -> in.mapLongs(row -> find(in, row, matcher.apply(row)) ? 1 : 0);
            case "regexp_extract" -> in.mapText((row, out) -> out.append(extract(in, row, matcher.apply(row))));
            default -> {
                Text replacements = in.text(2);
                yield in.mapText(
                        (row, out) -> out.append(replace(in, row, matcher.apply(row), replacements.string(row))));
            }
        };
    }

    private static Matcher compile(String pattern) {
        try {
            return Pattern.compile(pattern).matcher("");
        } catch (PatternSyntaxException bad) {
            throw new IllegalArgumentException("Correct the pattern: " + bad.getDescription() + ".", bad);
        }
    }

    private static boolean find(Operands in, int row, Matcher matcher) {
        try {
            return matcher.find();
        } catch (StackOverflowError tooDeep) {
            throw in.invalid(row, "The pattern recurses too deeply: repeat a class such as [ab]* in place of (a|b)*.");
        }
    }

    private static String extract(Operands in, int row, Matcher matcher) {
        if (!find(in, row, matcher)) {
            return "";
        }
        long group = in.longOr(2, row, 1);
        if (group < 0 || group > matcher.groupCount()) {
            throw in.invalid(row, "Ask for a group from 0 to " + matcher.groupCount() + ".");
        }
        return Objects.requireNonNullElse(matcher.group((int) group), "");
    }

    private static String replace(Operands in, int row, Matcher matcher, String replacement) {
        long first = in.longOr(3, row, 1);
        if (first < 1) {
            throw in.invalid(row, "Count the starting position from 1.");
        }
        StringBuilder result = new StringBuilder();
        if (first == 1 || first <= matcher.regionEnd()) {
            matcher.region((int) first - 1, matcher.regionEnd());
            while (find(in, row, matcher)) {
                try {
                    matcher.appendReplacement(result, replacement);
                } catch (IllegalArgumentException | IndexOutOfBoundsException bad) {
                    throw in.invalid(row, "Correct the replacement: " + bad.getMessage() + ".");
                }
            }
        }
        return matcher.appendTail(result).toString();
    }
}
