package io.millrace.jobs.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The text of one query, and what stands for its parameters.
 *
 * @param source where the text comes from, for messages
 * @param named values as {@link Parameters} takes them, by names that ignore case
 * @param positional a value for each {@code ?}
 * @param doubleQuotedNames whether double quotes make a name instead of a string
 * @param where a further condition on the result, as a template's
 * @param select further expressions over the result, as a template's
 */
public record SqlQuery(
        String text,
        String source,
        Map<String, @Nullable Object> named,
        List<@Nullable Object> positional,
        boolean doubleQuotedNames,
        @Nullable String where,
        @Nullable String select) {
    /** The queries of a text that separates them by semicolons. Each keeps its lines and columns, for messages. */
    public static List<String> split(String text, String source) {
        Fragments fragments = new Fragments();
        List<Lexeme> lexemes;
        try {
            lexemes = Lexeme.split(fragments.addQuery(source, text, Fragment.Syntax.QUERY));
        } catch (Problem problem) {
            throw fragments.explain(problem);
        }
        List<String> queries = new ArrayList<>();
        int first = 0;
        for (int last = 0; last < lexemes.size(); last++) {
            if (lexemes.get(last).is(";") || lexemes.get(last).kind() == Lexeme.Kind.END) {
                if (last > first) {
                    int start = lexemes.get(first).start();
                    queries.add(blank(text.substring(0, start))
                            + text.substring(start, lexemes.get(last).start()));
                }
                first = last + 1;
            }
        }
        return queries;
    }

    private static String blank(String text) {
        int breaks = (int) text.chars().filter(character -> character == '\n').count();
        return "\n".repeat(breaks) + " ".repeat(text.length() - text.lastIndexOf('\n') - 1);
    }
}
