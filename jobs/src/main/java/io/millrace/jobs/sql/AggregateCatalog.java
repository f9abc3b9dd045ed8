package io.millrace.jobs.sql;

import io.millrace.combiners.AggregateFunction;
import io.millrace.combiners.Aggregates;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The aggregates that a query may call. A user's own hides a built-in function of the same name. */
final class AggregateCatalog {
    private final Map<String, AggregateFunction> own = new HashMap<>();

    AggregateCatalog(List<AggregateFunction> functions) {
        for (AggregateFunction function : functions) {
            if (own.put(function.name().toLowerCase(Locale.ROOT), function) != null) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "Two aggregate functions are named \"" + function.name()
                                + "\", and names ignore case. Rename one of them.");
            }
        }
    }

    boolean has(String name) {
        return own.containsKey(name) || Aggregates.names().contains(name);
    }

    /** In lower case. */
    Set<String> names() {
        Set<String> names = new TreeSet<>(Aggregates.names());
        names.addAll(own.keySet());
        return names;
    }

    /** Null for a built-in aggregate. */
    @Nullable
    AggregateFunction custom(String name) {
        return own.get(name);
    }
}
