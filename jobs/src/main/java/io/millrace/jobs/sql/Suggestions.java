package io.millrace.jobs.sql;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Lists and offers names in messages. */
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
}
