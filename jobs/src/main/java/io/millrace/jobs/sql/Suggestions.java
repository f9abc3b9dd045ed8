package io.millrace.jobs.sql;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Guesses what a misspelt name was meant to be. */
final class Suggestions {
    private static final int MOST_NAMES_LISTED = 20;

    private Suggestions() {}

    static String listed(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES_LISTED)))
                + (names.size() > MOST_NAMES_LISTED ? " and " + (names.size() - MOST_NAMES_LISTED) + " more" : "");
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

    /** A line that offers the nearest candidate, if one is near. */
    static Optional<String> didYouMean(String name, Collection<String> candidates) {
        String nearest = null;
        int least = Math.max(1, name.length() / 3) + 1;
        for (String candidate : candidates) {
            int distance = distance(name.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            if (distance < least) {
                least = distance;
                nearest = candidate;
            }
        }
        return Optional.ofNullable(nearest).map(found -> "\nDid you mean \"" + found + "\"?");
    }

    /** The fewest insertions, deletions, replacements and swaps of neighbours that turn one text into the other. */
    private static int distance(String from, String to) {
        int[][] edits = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[from.length()][to.length()];
    }
}
