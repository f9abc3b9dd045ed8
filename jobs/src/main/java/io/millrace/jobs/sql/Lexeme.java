package io.millrace.jobs.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A word, literal or symbol of a fragment.
 *
 * @param text as typed, with any quotes
 */
record Lexeme(Kind kind, String text, int start) {
    /** Each but the last names a group of the pattern. */
    enum Kind {
        STRING,
        NUMBER,
        WORD,
        QUOTED,
        PARAMETER,
        SYMBOL,
        END
    }

    private static final Pattern PATTERN =
            Pattern.compile("""
            \\s++ | --[^\\n]*+ | /\\*.*?\\*/
            | (?<STRING> [rx]'[^']*+' | r"[^"]*+"
                | '(?:[^'\\\\]++|\\\\.|'')*+' | "(?:[^"\\\\]++|\\\\.|"")*+" )
            | (?<NUMBER> (?:\\d++\\.?+\\d*+|\\.\\d++) (?:e[+-]?\\d++)?+ (?:bd|[lsydf])?+ (?![\\p{L}\\p{N}_]) )
            | (?<WORD> [\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_]*+ )
            | (?<QUOTED> `(?:[^`]++|``)++` )
            | (?<PARAMETER> \\? | (?<!:):[\\p{L}_][\\p{L}\\p{N}_]*+ )
            | (?<SYMBOL> <=> | [<>=!]= | <> | \\|\\| | [-+*/%<>=!(),.;] )
            """, Pattern.COMMENTS | Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private static final Pattern DOUBLE_QUOTED = Pattern.compile("\"(?:[^\"]++|\"\")++\"");

    /** Splits a fragment by Spark's lexical rules. The last lexeme is the end. */
    static List<Lexeme> split(Fragment fragment) {
        String text = fragment.text();
        List<Lexeme> lexemes = new ArrayList<>();
        Matcher matcher = PATTERN.matcher(text).useTransparentBounds(true);
        Matcher name = DOUBLE_QUOTED.matcher(text);
        boolean quotedNames = fragment.syntax() == Fragment.Syntax.QUERY_WITH_QUOTED_NAMES;
        for (int start = 0; start < text.length(); ) {
            if (quotedNames && name.region(start, text.length()).lookingAt()) {
                lexemes.add(new Lexeme(Kind.QUOTED, name.group(), start));
                start = name.end();
                continue;
            }
            if (text.charAt(start) == ' ') {
                start++;
                continue;
            }
            Lexeme plain = plainAt(text, start);
            if (plain != null) {
                lexemes.add(plain);
                start = plain.end();
                continue;
            }
            if (!matcher.region(start, text.length()).lookingAt()) {
                String character = Character.toString(text.codePointAt(start));
                throw fragment.syntaxError(
                        start,
                        "'\"`".contains(character)
                                ? "The quote " + character + " is not closed."
                                : "Unexpected \"" + character + "\". Put a name that holds it in `backticks`.");
            }
            for (Kind kind : Kind.values()) {
                if (kind != Kind.END && matcher.start(kind.name()) >= 0) {
                    lexemes.add(new Lexeme(kind, matcher.group(), start));
                }
            }
            start = matcher.end();
        }
        lexemes.add(new Lexeme(Kind.END, "", text.length()));
        return lexemes;
    }

    /** The commonest lexemes, without the pattern, which is slow over hundreds of columns in a cold JVM. */
    private static @Nullable Lexeme plainAt(String text, int start) {
        char first = text.charAt(start);
        if ("(),".indexOf(first) >= 0) {
            return new Lexeme(Kind.SYMBOL, String.valueOf(first), start);
        }
        int end = start;
        while (end < text.length() && isAsciiWordPart(text.charAt(end), end > start)) {
            end++;
        }
        boolean whole = end > start && (end == text.length() || " (),".indexOf(text.charAt(end)) >= 0);
        return whole ? new Lexeme(Kind.WORD, text.substring(start, end), start) : null;
    }

    private static boolean isAsciiWordPart(char c, boolean orDigit) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (orDigit && c >= '0' && c <= '9');
    }

    int end() {
        return start + text.length();
    }

    /** A word in lower case, or a symbol. Empty for what can never be a keyword. */
    String key() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toLowerCase(Locale.ROOT) : "";
    }

    boolean is(String key) {
        return key().equals(key);
    }

    /** The name that a word or a quoted name stands for. */
    String name() {
        if (kind != Kind.QUOTED) {
            return text;
        }
        String quote = text.substring(0, 1);
        return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }
}
