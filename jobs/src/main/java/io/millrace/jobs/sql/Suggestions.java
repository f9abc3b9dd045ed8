package io.millrace.jobs.sql;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Lists and offers names in messages. */
final class Suggestions {
    private static final int MOST_NAMES_LISTED = 20;

    private Suggestions() {}

    static String listed(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES_LISTED)))
                + (names.size() > MOST_NAMES_LISTED ? " and " + (names.size() - MOST_NAMES_LISTED) + " more" : "");
    }

    /** What a bare word that names no column may have been meant as. */
    static String insteadOfColumn(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "count" -> "\nTo count rows, write count(*).";
            case "sum", "avg", "mean", "min", "max" -> "\nA function needs its argument, as in " + word + "(column).";
            case "first", "last" -> "\nRows have no order of their own. Name one, as in 'column desc'.";
            default -> "\nIf it is text, put it in quotes that the shell leaves alone, as in \"x = '" + word + "'\".";
        };
    }

    /** A line that offers a name such as "unit price" or "a.b", of which the parser saw only the start. */
    static Optional<String> needsBackticks(String typed, Collection<String> candidates) {
        return candidates.stream()
                .filter(name -> name.regionMatches(true, 0, typed, 0, typed.length()))
                .filter(name -> name.length() == typed.length()
                        ? typed.contains(".")
                        : !Character.isUnicodeIdentifierPart(name.codePointAt(typed.length())))
                .findFirst()
                .map(name -> "\nDid you mean `" + name.replace("`", "``") + "`, in backticks?");
    }
}
